"""Keeps the imports of 0.1.0 working. The code is in `_internal`, and is not public."""

from modelyard._internal.sizing import *  # noqa: F403
from modelyard._internal.sizing import IMAGE_GENERATION_BYTES, normalized_config

PAINTING_BYTES = IMAGE_GENERATION_BYTES
in_one_spelling = normalized_config
