"""Hides the packages that the serving image lacks from a process that has this folder on its PYTHONPATH."""

import os
import sys

# vLLM inherits the variables, and has an environment of its own.
if sys.prefix == os.environ.get("HIDDEN_IN_PREFIX"):
    sys.modules.update(dict.fromkeys(os.environ.get("HIDDEN_PACKAGES", "").split()))
