"""The metric that tells the operator, and Prometheus, that a pod fell back from its GPU to the CPU."""

from prometheus_client import Gauge

from modelyard_common.launch import GPU_UNUSABLE_METRIC

# `choose_device` sets this gauge, and the server exports it.
GPU_UNUSABLE = Gauge(
    GPU_UNUSABLE_METRIC, "1 if accelerator auto fell back to the CPU.", ["cause"], registry=None
)
