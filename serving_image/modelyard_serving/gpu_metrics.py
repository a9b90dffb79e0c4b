"""How a server tells the operator, and Prometheus, that it runs on the CPU for want of a GPU that works."""

from prometheus_client import Gauge

from modelyard.launch import GPU_UNUSABLE_METRIC

# The engine sets it, and the server exports it.
GPU_UNUSABLE = Gauge(
    GPU_UNUSABLE_METRIC, "1 if accelerator auto fell back to the CPU.", ["cause"], registry=None
)
