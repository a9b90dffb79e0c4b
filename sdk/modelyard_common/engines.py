"""Which engine serves which kind of checkpoint."""

from modelyard.tasks import Task

# The built-in engine unpacks these as it loads them.
BUILTIN_QUANTIZATIONS = {"fp8", "mxfp4"}
VLLM_QUANTIZATIONS = {
    *BUILTIN_QUANTIZATIONS,
    "awq",
    "gptq",
    "compressed-tensors",
    "modelopt",
    "auto-round",
    "quark",
    "fbgemm_fp8",
}
VLLM_LORA_RANKS = (8, 16, 32, 64, 128, 256, 320, 512)
OTHER_COPY = "a copy of the model that is not quantized"


def needs_vllm(quantization: str | None) -> bool:
    return quantization is not None and quantization not in BUILTIN_QUANTIZATIONS


def quantization_problem(quantization: str, task: Task) -> str | None:
    """Says why no engine serves this quantization, as the end of a sentence about the model."""
    if task is not Task.TEXT2TEXT:
        return f"is quantized with {quantization}, which is served only for text2text. Import {OTHER_COPY}."
    if quantization not in VLLM_QUANTIZATIONS:
        return (
            f"is quantized with {quantization}, which no engine serves. Import {OTHER_COPY}, or an FP8 one."
        )
    return None


def engine_problem(quantization: str | None, engine: str) -> str | None:
    if engine != "builtin" or not needs_vllm(quantization):
        return None
    return (
        f"The model is quantized with {quantization}, which only vLLM serves. "
        f"Set config.engine to vllm, or import {OTHER_COPY}."
    )
