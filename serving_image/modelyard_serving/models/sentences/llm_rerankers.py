"""The prompts of LLM rerankers that were published with none in their files, only in their model cards."""

import re
from typing import NamedTuple

from transformers import PreTrainedConfig


class LlmReranker(NamedTuple):
    name: str
    model_type: str
    # A Jinja template that gets `instruction`, and messages that end with the query and the document.
    template: str
    # The token that means irrelevant, if the score has one, and the token that means relevant.
    tokens: tuple[str, ...]


QUERY, DOCUMENT = "{{ messages[-2].content }}", "{{ messages[-1].content }}"
# Jinja would drop a newline at the end of a template.
NEWLINE = "{{ '\\n' }}"

QWEN3 = LlmReranker(
    "Qwen3-Reranker",
    "qwen3",
    "<|im_start|>system\n"
    "Judge whether the Document meets the requirements based on the Query and the Instruct provided. "
    'Note that the answer can only be "yes" or "no".<|im_end|>\n'
    "<|im_start|>user\n"
    "<Instruct>: {{ instruction or "
    "'Given a web search query, retrieve relevant passages that answer the query' }}\n"
    f"<Query>: {QUERY}\n"
    f"<Document>: {DOCUMENT}<|im_end|>\n"
    f"<|im_start|>assistant\n<think>\n\n</think>\n{NEWLINE}",
    ("no", "yes"),
)
MXBAI = LlmReranker(
    "mxbai-rerank",
    "qwen2",
    "<|im_start|>system\n"
    "You are Qwen, created by Alibaba Cloud. You are a helpful assistant.<|im_end|>\n"
    "<|im_start|>user\n"
    "{{ 'instruction: ' ~ instruction ~ '\\n' if instruction }}"
    f"query: {QUERY}\n"
    f"document: {DOCUMENT}\n"
    "You are a search relevance expert who evaluates how well documents match search queries. "
    "For each query-document pair, carefully analyze the semantic relationship between them, "
    "then provide your binary relevance judgment (0 for not relevant, 1 for relevant).\n"
    "Relevance:<|im_end|>\n"
    f"<|im_start|>assistant{NEWLINE}",
    ("0", "1"),
)
BGE_GEMMA = LlmReranker(
    "bge-reranker-v2-gemma",
    "gemma",
    "{{ bos_token }}"
    f"A: {QUERY}\n"
    f"B: {DOCUMENT}\n"
    '{{ instruction or "Given a query A and a passage B, determine whether the passage contains an answer '
    "to the query by providing a prediction of either 'Yes' or 'No'.\" }}",
    ("Yes",),
)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def by_name(config: PreTrainedConfig, names: str) -> LlmReranker | None:
    """The known reranker whose name occurs in `names`. Its files look like any model's of its family."""
    same_family = (one for one in (QWEN3, MXBAI, BGE_GEMMA) if one.model_type == config.model_type)
    return next((one for one in same_family if _letters(one.name) in _letters(names)), None)


def by_family(config: PreTrainedConfig) -> LlmReranker | None:
    """Assumes Qwen3-Reranker for a Qwen3 with no remote code, since its fine-tunes have any name."""
    return QWEN3 if config.model_type == QWEN3.model_type and not hasattr(config, "auto_map") else None
