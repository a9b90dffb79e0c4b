"""Turns the error that a load raised into a reason and a message for the resource's status."""

import traceback
from pathlib import Path

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason

# Matched by text, since vLLM's errors arrive as text.
REASON_BY_ERROR_TEXT = {
    "CUDA out of memory": Reason.GPU_OUT_OF_MEMORY,
    "CUDA error: out of memory": Reason.GPU_OUT_OF_MEMORY,
    "available KV cache memory": Reason.GPU_OUT_OF_MEMORY,
    "Free memory on device": Reason.GPU_OUT_OF_MEMORY,
    "No available memory for the cache": Reason.GPU_OUT_OF_MEMORY,
    "trust_remote_code=True": Reason.REMOTE_CODE_NEEDED,
}


def _place(error: Exception) -> str:
    """The file and line that raised the error, which is what a bug report needs from a traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    return f" in {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""


def load_failure(error: Exception) -> ModelError:
    known = error if isinstance(error, ModelError) else None
    failure = known or ModelError(Reason.LOAD_FAILED, f"{type(error).__name__}{_place(error)}: {error}")
    reason = next((reason for words, reason in REASON_BY_ERROR_TEXT.items() if words in str(failure)), None)
    if reason and failure.reason is Reason.LOAD_FAILED:
        # The fix comes first, since the end of a long message is cut.
        return ModelError(reason, f"{reason.meaning} {failure}")
    return failure
