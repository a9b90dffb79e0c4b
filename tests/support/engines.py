"""Drives the built-in engine step by step, as its thread does."""

import torch

from modelyard.launch import ServingSpec
from modelyard.resources.settings import Config
from modelyard.wire.sampling import Sampling
from modelyard_serving.engine.builtin import load_model
from modelyard_serving.engine.sequence import Sequence
from modelyard_serving.text.generation import Generation


def load(folder, **config):
    config = Config(**{"dtype": "float32", "max_total_tokens": 1024} | config)
    return load_model(ServingSpec(model="test", task="text2text", folder=str(folder), config=config)).stepper


def sequence(prompt, count, **sampling):
    return Sequence(Generation(prompt, count, Sampling(**{"temperature": 0} | sampling), frozenset()))


@torch.inference_mode()
def drive(stepper, sequences, steps_between=0):
    """Returns each one's reply or error. They arrive `steps_between` steps apart."""
    arriving, replies, steps = list(sequences), {}, 0
    while len(replies) < len(sequences):
        while arriving and (len(sequences) - len(arriving)) * steps_between <= steps:
            stepper.add(arriving.pop(0))
        steps += 1
        if len(replies) + len(arriving) == len(sequences):
            continue
        for one, result in stepper.step():
            if isinstance(result, Exception) or result.finish:
                replies[one] = result if isinstance(result, Exception) else one.tokens[-one.generated :]
                stepper.remove(one)
    return [replies[one] for one in sequences]


def generate(stepper, prompts, count, steps_between=0):
    return drive(stepper, [sequence(prompt, count) for prompt in prompts], steps_between)
