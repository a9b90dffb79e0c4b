"""Keeps the imports of 0.1.0 working. The code is in `_internal`, and is not public."""

from modelyard._internal.limits import *  # noqa: F403
from modelyard._internal.limits import too_large

TOO_LARGE = too_large("")
