"""Stops a chat template that runs for too long. Jinja's sandbox does not bound nested loops."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import CO_GENERATOR
from itertools import count
from pathlib import Path
from types import FrameType
from typing import Any

# CPU seconds before a request moves to the tokenizer's slow thread, and before it fails.
QUICK_SECONDS, TEMPLATE_SECONDS = 0.1, 5
LINES_PER_LOOK = 256
# Our own checks and rewrites of a conversation and its schemas count too.
OWN_CODE = str(Path(__file__).parent)


class TemplateTimeoutError(BaseException):
    """Not an Exception, so that no handler mistakes it for the template's own refusal."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    deadline, lines, before = time.thread_time() + seconds, count(), sys.gettrace()

    def on_line(*_: object) -> Any:
        if not next(lines) % LINES_PER_LOOK and time.thread_time() > deadline:
            raise TemplateTimeoutError
        return on_line

    def on_call(frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        # Generators are skipped, since Python swallows an error raised in one that it is closing.
        if code.co_filename.startswith(OWN_CODE) and not code.co_flags & CO_GENERATOR:
            on_line()
        return on_line if code.co_filename == "<template>" else None

    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)
