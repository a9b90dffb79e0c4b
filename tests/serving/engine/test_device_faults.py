"""A fault of the device leaves its streams to another pod."""

from itertools import count

import httpx2
import pytest
import torch

from tests.support.resuming import kept_stream, send
from tests.support.server import in_process


def test_the_stream_is_cut_with_no_last_record(tiny_llama, monkeypatch):
    def run(*arguments):
        if next(steps) >= 3:
            raise torch.AcceleratorError("CUDA error: uncorrectable ECC error")
        return sound(*arguments)

    path, body = "/v1/completions", {"prompt": "Hi", "max_tokens": 50, "ignore_eos": True, "stream": True}
    with in_process(tiny_llama, compile=False) as server:
        runner = (engine := server.app.model.engine)._model.core.runner
        steps, sound = count(), runner.run
        monkeypatch.setattr(runner, "run", run)
        with pytest.raises(httpx2.RemoteProtocolError):
            send(server, path, kept_stream(path, body))
        assert engine.problem() == "The engine died of AcceleratorError."
