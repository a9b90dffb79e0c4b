"""The settings that a ModelImport gives defaults for and a ModelDeployment overrides."""

from typing import Annotated, Literal

from pydantic import Field

from modelyard.resources.schema import Cpu, Layered, Opaque, Rule, Schema, Size, matching

Dtype = Literal["auto", "float32", "float16", "bfloat16"]
Device = Literal["gpu", "cpu"]
Accelerator = Literal["auto", "gpu", "cpu"]
Host = Annotated[
    str,
    Field(max_length=260),
    matching(
        r"((\*\.)?[-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?",
        "must be a host such as images.example.com, *.example.com or store:9000, with no URL around it",
    ),
]


class Config(Layered):
    dtype: Dtype = "auto"
    """The type that weights are loaded in. `auto` follows the checkpoint where the device computes in it."""
    max_total_tokens: int = Field(default=4096, ge=16, le=2**24, strict=True)
    """The most tokens of one prompt and its reply together. The model's own context caps it. When left out,
    a text model gets as many as the memory holds, and no model fewer than this:"""
    cache_tokens: int | None = Field(default=None, ge=16, le=2**26, strict=True)
    """The tokens that the KV cache holds for all requests, never fewer than `maxTotalTokens`.
    When left out, 16,384 on a CPU, and as many as fit on a GPU."""
    compile: bool = Field(default=False, strict=True)
    """For text, inductor on a CPU and CUDA graphs on a GPU. For other tasks, `torch.compile`."""
    quantization: Literal["none", "int8", "int4"] = "none"
    """Shrinks a text model's linear layers at load. With it, `dtype: auto` is bfloat16."""
    engine: Literal["builtin", "vllm"] = "builtin"
    """What generates the tokens. `vllm` needs the chart's `serving.vllmImage`."""
    enable_thinking: bool = Field(default=True, strict=True)
    """Whether a model that can reason does so. A request's `chat_template_kwargs.enable_thinking` wins."""
    chat_template: str | None = Field(default=None, min_length=1, max_length=32768)
    """A Jinja chat template, in place of the model's own. A base model needs one for the chat routes."""
    image_hosts: list[Host] | None = Field(default=None, max_length=64)
    """The hosts from which a request's `image_url` may be fetched. When left out, only data URLs work."""
    trust_remote_code: bool = Field(default=False, strict=True)
    """Lets transformers run the Python files that come with the model. The chart must allow it too."""
    options: Opaque | None = None
    """Defaults for the fields of a task's requests, such as `steps`. Your own app gets the whole map."""


VLLM_QUANTIZATION = Rule(
    "!has(self.engine) || self.engine != 'vllm' || !has(self.quantization) || self.quantization == 'none'",
    lambda config: config.engine != "vllm" or config.quantization == "none",
    "engine vllm does not quantize at load: set quantization to none, and import a quantized checkpoint",
)
CheckedConfig = Annotated[Config, VLLM_QUANTIZATION]


def conflict(config: Config, gpus: int) -> str | None:
    """What is wrong with settings that may come from two resources, which the API server cannot compare."""
    if not VLLM_QUANTIZATION.holds(config):
        return f"The {VLLM_QUANTIZATION.message}."
    if gpus > 1 and config.compile and config.engine != "vllm":
        return (
            "The built-in engine compiles for one GPU only. Set config.engine to vllm, or compile to false."
        )
    return None


class Requirements(Layered):
    gpus: int | None = Field(default=None, ge=1, le=64, strict=True)
    """GPUs for each pod, over which a text model is split. When left out, as few as fit it."""
    vram: Size | None = None
    """Memory of each GPU, estimated when left out. Nodes with a lower `nvidia.com/gpu.memory` are avoided."""
    memory: Size | None = None
    """A pod's memory request and limit. Estimated when left out."""
    cpu: Cpu | None = None
    """A pod's CPU request; there is no limit. 250m when left out. Write a fraction as 500m or "0.5"."""


class Needs(Schema):
    gpus: int
    """GPUs per pod."""
    vram: str | None = None
    """Memory of each GPU."""
    memory: str
    """Memory per pod."""
    cpu: str
    """Cores per pod."""
    bfloat16: bool | None = None
    """Whether it avoids GPUs from before Ampere, on which its weights would take twice the room."""


class GpuKind(Schema):
    vram: str | None = None
    """The memory of one GPU. Absent if its node has no label for that."""
    count: int = 1
    """How many of them a pod gets."""
    bfloat16: bool | None = None
    """False if it lacks bfloat16. True if it has it, and other GPUs in the cluster lack it."""
