import json

import pytest

from tests.support import tiny_models
from tests.support.server import in_process


@pytest.mark.parametrize(("options", "is_greedy"), [(None, True), ({"top_k": 0}, False)])
def test_the_publishers_values_fill_in_what_a_request_and_the_options_leave_out(tmp_path, options, is_greedy):
    folder = tiny_models.save("qwen3", tmp_path)
    (folder / "generation_config.json").write_text(json.dumps({"top_k": 1, "top_p": 0, "do_sample": True}))
    with in_process(folder, options=options) as server:

        def reply(**fields):
            body = {"prompt": "Hi", "seed": 1, "ignore_eos": True, **fields}
            return server.post("/v1/completions", **body)["choices"][0]["text"]

        assert (reply() == reply(temperature=0)) == is_greedy
        assert reply(top_k=0) != reply(temperature=0)
        hello = {"messages": [{"role": "user", "content": "Hi"}], "max_new_tokens": 16, "seed": 1}
        assert server.complete(**hello) != server.complete(**hello, temperature=0)
