"""Drives the built-in engine step by step, as its thread does."""

import torch

from modelyard.launch import ServedAdapter, ServingSpec
from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_serving.engine.builtin import load_model
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.text.generation import Generation


def load_whole(folder, adapters=None, **config):
    config = Config(**{"dtype": "float32", "max_total_tokens": 1024} | config)
    served = [ServedAdapter(name=name, folder=str(path)) for name, path in (adapters or {}).items()]
    return load_model(
        ServingSpec(model="test", task="text2text", folder=str(folder), config=config, adapters=served)
    )


def load(folder, **options):
    return load_whole(folder, **options).stepper


def asking(prompt, count, **fields):
    return Sequence(Generation(prompt, count, Sampling(temperature=0), frozenset(), **fields))


def sequence(prompt, count, **sampling):
    return Sequence(Generation(prompt, count, Sampling(**{"temperature": 0} | sampling), frozenset()))


@torch.inference_mode()
def steps_of(stepper, sequences, steps_between=0):
    """Returns each one's steps, or at last an error. They arrive `steps_between` steps apart."""
    arriving, replies, steps = list(sequences), set(), 0
    results = {one: [] for one in sequences}
    while len(replies) < len(sequences):
        while arriving and (len(sequences) - len(arriving)) * steps_between <= steps:
            stepper.add(arriving.pop(0))
        steps += 1
        if len(replies) + len(arriving) == len(sequences):
            continue
        for one, result in stepper.step():
            results[one].append(result)
            if isinstance(result, Exception) or result.finish:
                replies.add(one)
                stepper.remove(one)
    return list(results.values())


def drive(stepper, sequences, steps_between=0):
    """Returns each one's reply or error."""
    return [
        steps[-1] if isinstance(steps[-1], Exception) else [step.token for step in steps]
        for steps in steps_of(stepper, sequences, steps_between)
    ]


def generate(stepper, prompts, count, steps_between=0):
    return drive(stepper, [sequence(prompt, count) for prompt in prompts], steps_between)
