"""Keeps the imports of 0.1.0 working. The code is in `status`."""

from modelyard.cluster.status import *  # noqa: F403
from modelyard.cluster.status import ResourceStatus

Standing = ResourceStatus
