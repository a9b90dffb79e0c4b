"""The settings that a ModelImport gives defaults for and a ModelDeployment overrides."""

from typing import Literal

from pydantic import Field

from modelyard.resources.schema import Cpu, Layered, Schema, Size

Dtype = Literal["auto", "float32", "float16", "bfloat16"]
Device = Literal["gpu", "cpu"]
Accelerator = Literal["auto", "gpu", "cpu"]


class Config(Layered):
    dtype: Dtype = "auto"
    """The type that weights are loaded in. `auto` follows the checkpoint where the device computes in it."""
    max_total_tokens: int = Field(default=4096, ge=16, le=2**24, strict=True)
    """The most tokens of one prompt and its reply together. The model's own context caps it."""
    cache_tokens: int | None = Field(default=None, ge=16, le=2**26, strict=True)
    """The tokens that the attention cache holds for all requests, never fewer than `maxTotalTokens`.
    When left out, 16,384 on a CPU, and as many as fit on a GPU."""
    compile: bool = Field(default=False, strict=True)
    """Inductor on a CPU, CUDA graphs on a GPU. No request waits for it."""
    quantization: Literal["none", "int8", "int4"] = "none"
    """Shrinks the linear layers' weights at load. With it, `dtype: auto` is bfloat16."""
    engine: Literal["builtin", "vllm"] = "builtin"
    """What generates the tokens. `vllm` needs the chart's `serving.vllmImage`."""


class Requirements(Layered):
    vram: Size | None = None
    """GPU memory. Nodes whose label `nvidia.com/gpu.memory` is lower are avoided. Estimated when left out."""
    memory: Size | None = None
    """A pod's memory request and limit. Estimated when left out."""
    cpu: Cpu | None = None
    """A pod's CPU request; there is no limit. 250m when left out. Write a fraction as 500m or "0.5"."""


class Needs(Schema):
    gpus: int
    """GPUs per pod."""
    vram: str | None = None
    """GPU memory per pod."""
    memory: str
    """Memory per pod."""
    cpu: str
    """Cores per pod."""
