"""The settings that a ModelImport gives defaults for and a ModelDeployment overrides."""

from typing import Annotated, Literal

from pydantic import Field

from modelyard.resources.schema import Cpu, Layered, Name, Opaque, Rule, Schema, Size, matching

Dtype = Literal["auto", "float32", "float16", "bfloat16"]
Device = Literal["gpu", "cpu"]
Accelerator = Literal["auto", "gpu", "cpu"]
EngineName = Literal["builtin", "vllm"]
Host = Annotated[
    str,
    Field(max_length=260),
    matching(
        r"((\*\.)?[-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?",
        "must be a host such as images.example.com, *.example.com or store:9000, with no URL around it",
    ),
]
GpuResource = Annotated[
    str,
    Field(max_length=317),
    matching(
        r"[a-z0-9][-a-z0-9.]*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?",
        "must be an extended resource, such as nvidia.com/mig-1g.10gb",
    ),
]
VllmArg = Annotated[str, Field(min_length=1, max_length=4096)]
STARTS_WITH_OPTION = Rule(
    "size(self) == 0 || self[0].startsWith('--')",
    lambda arguments: not arguments or arguments[0].startswith("--"),
    "must start with an option, such as --max-num-seqs=64",
)


class Speculation(Schema):
    method: Literal["none", "ngram", "draft", "mtp"]
    """`ngram` proposes what followed the same tokens earlier in the request. `draft` asks a smaller model.
    `mtp` uses the model's own prediction heads, on vLLM."""
    tokens: int | None = Field(default=None, ge=1, le=16, strict=True)
    """The most tokens proposed for one step. When left out, 4, and for `mtp` 1."""
    model_ref: Name | None = None
    """For `draft`: a ModelImport in this namespace, with the same vocabulary. Set it in the deployment."""


DRAFT_MODEL = Rule(
    "(self.method == 'draft') == has(self.modelRef)",
    lambda speculation: (speculation.method == "draft") == (speculation.model_ref is not None),
    "method draft needs modelRef, and no other method takes it",
)


class Config(Layered):
    dtype: Dtype = "auto"
    """The type that weights are loaded in. `auto` follows the checkpoint where the device computes in it."""
    max_total_tokens: int = Field(default=4096, ge=16, le=2**24, strict=True)
    """The most tokens of one prompt and its reply together. The model's own context caps it. When left out,
    a text model gets as many as the memory holds, and no model fewer than this:"""
    cache_tokens: int | None = Field(default=None, ge=16, le=2**26, strict=True)
    """The tokens that the KV cache holds for all requests, never fewer than `maxTotalTokens`.
    When left out, 16,384 on a CPU, and as many as fit on a GPU."""
    compile: bool | None = Field(default=None, strict=True)
    """For text, CUDA graphs on a GPU; vLLM also compiles. For other tasks, `torch.compile`.
    When left out, it is on for vLLM and for text on one GPU."""
    quantization: Literal["none", "int8", "int4"] = "none"
    """Shrinks a text model's linear layers at load. With it, `dtype: auto` is bfloat16."""
    engine: Literal["auto", "builtin", "vllm"] = "auto"
    """What generates the tokens. `auto` is vLLM on a GPU, if the chart has `serving.vllmImage` and vLLM
    serves this model with this config. Otherwise it is the built-in engine."""
    speculation: Annotated[Speculation, DRAFT_MODEL] | None = None
    """Speculative decoding. When left out, `ngram` where it costs nothing: for most dense models on a CPU."""
    max_lora_rank: int | None = Field(default=None, ge=1, le=512, strict=True)
    """The pods keep memory for four adapters of this rank, or more of a lower one. On vLLM, no adapter may
    have a higher one. 64 when left out. Once it is set, even the first adapter restarts no pod."""
    vllm_args: Annotated[list[VllmArg], Field(max_length=64), STARTS_WITH_OPTION] | None = None
    """Further options for `vllm serve`, out of the chart's `serving.allowedVllmArgs`."""
    share_prefix_cache: bool | None = Field(default=None, strict=True)
    """Lets named callers reuse each other's prefix cache, from which one can tell what another has sent."""
    enable_thinking: bool = Field(default=True, strict=True)
    """Whether a model that can reason does so. A request's `chat_template_kwargs.enable_thinking` wins."""
    chat_template: str | None = Field(default=None, min_length=1, max_length=32768)
    """A Jinja chat template, in place of the model's own. A base model needs one for the chat routes.
    For `rerank`, the prompt of an LLM reranker."""
    image_hosts: list[Host] | None = Field(default=None, max_length=64)
    """The hosts from which a request's `image_url` may be fetched. When left out, only data URLs work."""
    trust_remote_code: bool = Field(default=False, strict=True)
    """Lets transformers run the Python files that come with the model. The chart must allow it too."""
    options: Opaque | None = None
    """Defaults for the fields of a task's requests, such as `steps`. Your own app gets the whole map."""

    @property
    def speculates(self) -> bool:
        return self.speculation is not None and self.speculation.method != "none"

    @property
    def draft_tokens(self) -> int:
        return (self.speculation and self.speculation.tokens) or (1 if self.uses_mtp else 4)

    @property
    def uses_mtp(self) -> bool:
        return self.speculation is not None and self.speculation.method == "mtp"

    @property
    def draft_model(self) -> str | None:
        return self.speculation.model_ref if self.speculation else None


VLLM_QUANTIZATION = Rule(
    "!has(self.engine) || self.engine != 'vllm' || !has(self.quantization) || self.quantization == 'none'",
    lambda config: config.engine != "vllm" or config.quantization == "none",
    "engine vllm does not quantize at load: set quantization to none, and import a quantized checkpoint",
)
CheckedConfig = Annotated[Config, VLLM_QUANTIZATION]
NO_DRAFT_MODEL = Rule(
    "!has(self.speculation) || !has(self.speculation.modelRef)",
    lambda config: config.draft_model is None,
    "speculation.modelRef belongs in the ModelDeployment",
)


def vllm_setting(config: Config, nodes: int) -> str | None:
    """Names a setting that only vLLM has, if one is set."""
    settings = {
        "requirements.nodesPerReplica": nodes > 1,
        "config.vllmArgs": config.vllm_args,
        "config.speculation.method mtp": config.uses_mtp,
    }
    return next((name for name, is_set in settings.items() if is_set), None)


def conflict(config: Config, gpus: int, nodes: int = 1) -> str | None:
    """Finds a conflict between settings of an import and a deployment, which the API server cannot check."""
    if not VLLM_QUANTIZATION.holds(config):
        return f"The {VLLM_QUANTIZATION.message}."
    if config.engine != "vllm" and (setting := vllm_setting(config, nodes)):
        return f"{setting} needs vLLM. Set config.engine to vllm, or leave it out."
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
    """A pod's CPU request. Write a fraction as 500m or "0.5". When left out, 250m; for text on a GPU 1,
    and with vLLM 1 more for each GPU."""
    cpu_limit: Cpu | None = None
    """A pod's CPU limit, as a ResourceQuota on `limits.cpu` demands. The import's Jobs get it too. When left
    out, there is none."""
    nodes_per_replica: int | None = Field(default=None, ge=1, le=64, strict=True)
    """The pods that one replica is split over by vLLM, each with `gpus`. 1 when left out."""
    gpu_resource: GpuResource | None = None
    """The resource to ask for in place of the chart's `gpuResource`, such as `nvidia.com/mig-1g.10gb`."""
    device_class: Name | None = None
    """A DeviceClass, to ask for the GPUs through Dynamic Resource Allocation."""
    resource_claim: Name | None = None
    """A ResourceClaim in this namespace, whose GPU several models share. Each keeps to its `vram`."""


ONE_WAY_TO_A_GPU = Rule(
    "[has(self.gpuResource), has(self.deviceClass), has(self.resourceClaim)].filter(one, one).size() < 2",
    lambda asked: sum(map(bool, (asked.gpu_resource, asked.device_class, asked.resource_claim))) < 2,
    "set either gpuResource or deviceClass or resourceClaim",
)
CheckedRequirements = Annotated[Requirements, ONE_WAY_TO_A_GPU]


class Needs(Schema):
    gpus: int
    """GPUs per pod."""
    vram: str | None = None
    """Memory of each GPU."""
    memory: str
    """Memory per pod."""
    cpu: str
    """Cores per pod."""
    cpu_limit: str | None = None
    """The most cores that a pod may use."""
    bfloat16: bool | None = None
    """Whether it avoids GPUs from before Ampere, on which its weights would take twice the room."""
    nodes_per_replica: int | None = None
    """Pods per replica, if more than one."""
    gpu_resource: str | None = None
    """The resource of its GPUs, if that is not the chart's."""
    device_class: str | None = None
    """The DeviceClass of its GPUs."""
    resource_claim: str | None = None
    """The ResourceClaim that it shares."""

    @property
    def has_claim(self) -> bool:
        """Whether its GPUs come through Dynamic Resource Allocation."""
        return bool(self.device_class or self.resource_claim)


class GpuKind(Schema):
    vram: str | None = None
    """The memory of one GPU. Absent if its node has no label for that."""
    count: int = 1
    """How many of them a pod gets."""
    bfloat16: bool | None = None
    """False if it lacks bfloat16. True if it has it, and other GPUs in the cluster lack it."""
    shared: bool | None = None
    """True if the pod may land on a shared GPU, and so keeps to its `vram`."""
