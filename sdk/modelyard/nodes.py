"""Keeps the imports of 0.1.0 working. The code is in `_internal`, and is not public."""

from modelyard._internal.nodes import *  # noqa: F403
