"""Detects a model's task from its config."""

import re

from transformers.models.auto.auto_mappings import CONFIG_MAPPING_NAMES

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_serving.store.files import Files, read_json, unsupported

SERVED = f"Modelyard serves these tasks: {', '.join(Task)}."
SENTENCE_TASKS = {"SentenceTransformer": Task.EMBEDDING, "CrossEncoder": Task.RERANK}


def needs_remote_code(files: Files, config: Json) -> bool:
    model_type, classes = str(config.get("model_type")), config.get("auto_map")
    if model_type in CONFIG_MAPPING_NAMES:
        return False
    unknown = f"has the model_type {model_type!r}, which transformers does not know"
    if not (isinstance(classes, dict) and classes):
        raise unsupported(files, f"{unknown}. Use another model, or an app of your own.")
    for module in sorted({str(one).rpartition(".")[0] for one in classes.values() if isinstance(one, str)}):
        if f"{module}.py" not in files.names:
            raise unsupported(files, f"{unknown}, and its own code, {module}.py, is not among its files.")
    return True


def check_scoring_head(files: Files, config: Json, task: Task) -> None:
    """Refuses a reranker with no classification head: sentence-transformers would add a random one."""
    has_one = re.search("ForSequenceClassification|ForCausalLM", str(config.get("architectures")))
    if task is Task.RERANK and not (
        has_one or ("modules.json" in files.names and _sentence_task(files) is task)
    ):
        raise unsupported(files, "has no layer that gives a score, so it cannot rerank.")


def _sentence_task(files: Files) -> Task:
    name = "config_sentence_transformers.json"
    kind = str(
        (read_json(files, name) if name in files.names else {}).get("model_type") or "SentenceTransformer"
    )
    if kind not in SENTENCE_TASKS:
        raise unsupported(files, f"is a sentence-transformers model of the kind {kind}. {SERVED}")
    return SENTENCE_TASKS[kind]


def detect_task(files: Files, config: Json) -> Task:
    if "modules.json" in files.names:
        return _sentence_task(files)
    listed, labels = config.get("architectures"), config.get("id2label")
    architectures = [str(name) for name in listed] if isinstance(listed, list) else []

    def is_a(*endings: str) -> bool:
        return any(name.endswith(endings) for name in architectures)

    generates, has_encoder = is_a("ForConditionalGeneration"), bool(config.get("is_encoder_decoder"))
    reads_text = "preprocessor_config.json" not in files.names
    rules = (
        (
            Task.TEXT_REWRITER,
            has_encoder
            and reads_text
            and (generates or is_a("MTModel", "WithLMHeadModel", "EncoderDecoderModel")),
        ),
        (
            Task.TEXT2TEXT,
            is_a("ForCausalLM", "LMHeadModel")
            or (generates and "vision_config" in config and not has_encoder),
        ),
        (Task.IMAGE2MESH, is_a("ForDepthEstimation")),
        (Task.RERANK, is_a("ForSequenceClassification") and isinstance(labels, dict) and len(labels) == 1),
    )
    if task := next((task for task, holds in rules if holds), None):
        return task
    what = f"is a {architectures[0]}" if architectures else "names no architecture"
    raise unsupported(files, f"{what}. {SERVED} If it is one of them, set task: text2text or another.")
