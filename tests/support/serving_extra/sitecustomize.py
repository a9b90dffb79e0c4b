"""Hides the packages that the serving image lacks from a process that has this folder on its PYTHONPATH."""

import os
import sys

sys.modules.update(dict.fromkeys(os.environ.get("HIDDEN_PACKAGES", "").split()))
