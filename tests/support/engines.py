"""Drives the built-in engine step by step, as its thread does."""

import asyncio

import torch

from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_common.launch import ServedAdapter, ServingSpec
from modelyard_serving.engines.builtin.load import load_model
from modelyard_serving.engines.interface import EngineRequest
from modelyard_serving.engines.sequence import Sequence


def load_whole(folder, adapters=None, runner_class=None, draft=None, **config):
    config = Config(**{"dtype": "float32", "max_total_tokens": 1024} | config)
    served = [ServedAdapter(name=name, folder=str(path)) for name, path in (adapters or {}).items()]
    loaded = load_model(
        ServingSpec(
            model="test",
            task="text2text",
            folder=str(folder),
            config=config,
            adapters=served,
            draft_folder=draft and str(draft),
        ),
        runner_class,
    )
    for one in served:
        loaded.adapters.put(one.name, loaded.adapters.read(one))
    return loaded


def load(folder, **options):
    return load_whole(folder, **options).core


def asking(prompt, count, **fields):
    return Sequence(EngineRequest(prompt, count, Sampling(temperature=0), frozenset(), **fields))


def sequence(prompt, count, **sampling):
    return Sequence(EngineRequest(prompt, count, Sampling(**{"temperature": 0} | sampling), frozenset()))


@torch.inference_mode()
def outputs_of(core, sequences, steps_between=0):
    """Returns each one's outputs, or at last an error. They arrive `steps_between` steps apart."""
    arriving, ended, steps = list(sequences), set(), 0
    results = {one: [] for one in sequences}
    while len(ended) < len(sequences):
        while arriving and (len(sequences) - len(arriving)) * steps_between <= steps:
            core.add(arriving.pop(0))
        steps += 1
        if len(ended) + len(arriving) == len(sequences):
            continue
        for one, result in core.step():
            results[one].append(result)
            if isinstance(result, Exception) or result.finish:
                ended.add(one)
                core.remove(one)
    return list(results.values())


def drive(core, sequences, steps_between=0):
    """Returns each one's reply or error."""
    return [
        outputs[-1] if isinstance(outputs[-1], Exception) else [output.token for output in outputs]
        for outputs in outputs_of(core, sequences, steps_between)
    ]


async def paused_once(engine, request, seconds=0.5):
    """Pauses a reply at its first token. Returns its outputs until it was resumed, and those since."""
    outputs, has_begun, has_ended = [], asyncio.Event(), asyncio.Event()

    def listen(output):
        if not outputs:
            handle.pause()
            has_begun.set()
        outputs.append(output)
        if isinstance(output, Exception) or output.finish:
            has_ended.set()

    handle = engine.submit(request, listen)
    await has_begun.wait()
    await asyncio.sleep(seconds)
    count = len(outputs)
    handle.resume()
    await has_ended.wait()
    return outputs[:count], outputs[count:]


def generate(core, prompts, count, steps_between=0):
    return drive(core, [sequence(prompt, count) for prompt in prompts], steps_between)
