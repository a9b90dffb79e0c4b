"""Detects a model's task from its config."""

import re

from transformers.models.auto.auto_mappings import (
    CONFIG_MAPPING_NAMES,
    FEATURE_EXTRACTOR_MAPPING_NAMES,
    IMAGE_PROCESSOR_MAPPING_NAMES,
)

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard_serving.store import sentence_files
from modelyard_serving.store.files import Files, unsupported
from modelyard_serving.store.model_config import is_causal_lm

SERVED = f"Modelyard serves these tasks: {', '.join(Task)}."
SENTENCE_TASKS = {"SentenceTransformer": Task.EMBEDDING, "CrossEncoder": Task.RERANK}
NOT_A_DECODER = re.compile(
    r"For(MaskedLM|PreTraining|QuestionAnswering|\w*Classification)|(Bert|Roberta|MPNet)Model"
)
RELEVANT = re.compile(r"(?i)label_1|1|yes|true|relevant|match|similar|duplicate|entailment")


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


def _scores_relevance(config: Json) -> bool:
    """Whether the labels can rank: one label, or two of which the second means relevant."""
    labels = config.get("id2label")
    names = [str(one) for one in labels.values()] if isinstance(labels, dict) else []
    return len(names) < 2 or (len(names) == 2 and RELEVANT.fullmatch(names[1]) is not None)


def _misfit(files: Files, config: Json, task: Task) -> str | None:
    architectures, model_type = str(config.get("architectures")), str(config.get("model_type"))
    is_causal = is_causal_lm(config)
    has_encoder = config.get("is_encoder_decoder")
    takes_text = model_type not in (*FEATURE_EXTRACTOR_MAPPING_NAMES, *IMAGE_PROCESSOR_MAPPING_NAMES)
    takes_text = takes_text or "text_config" in config or "vision_config" in config or is_causal
    if task is Task.IMAGE2MESH:
        return (
            None if "Depth" in architectures or not config.get("architectures") else "it estimates no depth"
        )
    if task is Task.SPEECH2TEXT:
        return None if model_type == "whisper" else "it is no Whisper model"
    if not takes_text and "auto_map" not in config:
        return "its input is audio or images"
    if task is Task.TEXT2TEXT and not is_causal and (has_encoder or NOT_A_DECODER.search(architectures)):
        return "it is no decoder-only language model"
    if task is Task.TEXT_REWRITER and (
        is_causal or has_encoder is False or NOT_A_DECODER.search(architectures)
    ):
        return "it is no encoder-decoder model"
    if task is Task.CLASSIFICATION and "ForSequenceClassification" not in architectures:
        return "it has no layer that gives a text's labels"
    is_sentence_model = sentence_files.MODULES in files.names
    if task is Task.RERANK and not (is_sentence_model and sentence_task(files) is task):
        if is_sentence_model and is_causal:
            return f"no {sentence_files.SETTINGS} says that it is a CrossEncoder, so it is an embedding model"
        # sentence-transformers would add a score layer with random weights.
        if not (is_causal or "ForSequenceClassification" in architectures):
            return "it has no layer that gives a score"
        if not (is_causal or _scores_relevance(config)):
            return f"its labels, {', '.join(map(str, config['id2label'].values()))[:100]}, are no relevance"
    return None


def check_fit(files: Files, config: Json, task: Task) -> None:
    """Refuses a task for which the model would load, but then give meaningless answers."""
    if cause := _misfit(files, config, task):
        what = "rerank" if task is Task.RERANK else f"be served as {task}"
        raise unsupported(files, f"cannot {what}: {cause}. Pick another model or task.")


def sentence_task(files: Files) -> Task:
    kind = str(sentence_files.settings(files).get("model_type") or "SentenceTransformer")
    if kind not in SENTENCE_TASKS:
        raise unsupported(files, f"is a sentence-transformers model of the kind {kind}. {SERVED}")
    return SENTENCE_TASKS[kind]


def detect_task(files: Files, config: Json) -> Task:
    listed, labels = config.get("architectures"), config.get("id2label")
    if sentence_files.MODULES in files.names:
        task = sentence_task(files)
        has_classes = (
            "ForSequenceClassification" in str(listed) and isinstance(labels, dict) and len(labels) > 2
        )
        return Task.CLASSIFICATION if task is Task.RERANK and has_classes else task
    architectures = [str(name) for name in listed] if isinstance(listed, list) else []

    def is_a(*endings: str) -> bool:
        return any(name.endswith(endings) for name in architectures)

    generates, has_encoder = is_a("ForConditionalGeneration"), bool(config.get("is_encoder_decoder"))
    reads_text = "preprocessor_config.json" not in files.names
    rules = (
        (Task.SPEECH2TEXT, generates and config.get("model_type") == "whisper"),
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
        (Task.CLASSIFICATION, is_a("ForSequenceClassification") and reads_text),
    )
    if detected := next((task for task, holds in rules if holds), None):
        return detected
    what = f"is a {architectures[0]}" if architectures else "names no architecture"
    raise unsupported(files, f"{what}. {SERVED} If it is one of them, set task: text2text or another.")
