"""The GPU's code on a GPU if there is one, and else in Triton's interpreter."""

import torch

from benchmarks.gpu.models import InterpretedRunner
from tests.support import engines

HAS_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if HAS_GPU else "cpu")


def load(folder, **options):
    # A short context has few splits, which the interpreter runs one by one.
    options = {"max_total_tokens": 128} | options
    return engines.load(folder, runner_class=None if HAS_GPU else InterpretedRunner, **options)
