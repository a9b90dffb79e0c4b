"""Predefined tool-call formats: for templates that show no call, and for models that deviate from theirs."""

from dataclasses import replace

from modelyard_serving.text.parsers.call_format import ID, MARKER, CallFormat, Pairs


def _json_object_in(opener: str, closer: str) -> CallFormat:
    start = f'{opener}\n{{"name": "'
    return CallFormat(start, '", "arguments": ', f"}}\n{closer}", f"\n{start}")


def _json_list_in(opener: str, closer: str, gap: str = "") -> CallFormat:
    return CallFormat(
        f'{opener}[{gap}{{"name": "', '", "arguments": ', "}", f',{gap or " "}{{"name": "', f"{gap}]{closer}"
    )


TAGS = _json_object_in("<tool_call>", "</tool_call>")
LIST_IN_TAGS = _json_list_in("<tool_call>", "</tool_call>", "\n")
BARRED_TAGS = _json_list_in("<|tool_call|>", "<|/tool_call|>")
FENCE = _json_object_in("```tool_call", "```")
XML = CallFormat(
    "<tool_call>\n<function=",
    ">\n",
    "</function>\n</tool_call>",
    pairs=Pairs("<parameter=", ">\n", "\n</parameter>\n"),
)
KEYS_AND_VALUES = CallFormat(
    "<tool_call>", "", "</tool_call>", pairs=Pairs("<arg_key>", "</arg_key><arg_value>", "</arg_value>")
)
MISTRAL = CallFormat("[TOOL_CALLS]", "[ARGS]", between="[TOOL_CALLS]")
OLDER_MISTRAL = _json_list_in("[TOOL_CALLS]", "")
FUNCTOOLS = _json_list_in("functools", "")
PYTHONIC = CallFormat(
    "<|tool_call_start|>[", "(", ")", ", ", "]<|tool_call_end|>", Pairs("", "=", "", ", ", '"')
)
LLAMA = CallFormat('{"name": "', '", "parameters": ', "}")
GLM = CallFormat("", "\n")

# These formats are accepted from any model, since their openers cannot be mistaken for prose.
MARKED = (
    *(TAGS, XML, KEYS_AND_VALUES, BARRED_TAGS, FENCE, PYTHONIC),
    *(MISTRAL, replace(MISTRAL, after_name=f"[CALL_ID]{ID}[ARGS]"), OLDER_MISTRAL),
)
# For a template that renders no call, the format is the first one whose texts are all in its source.
FORMATS_BY_TEMPLATE_TEXT = {
    ("<tool_call>",): TAGS,
    ("<|tool_call|>",): replace(BARRED_TAGS, end="]"),
    ("<|tool|>",): BARRED_TAGS,
    ("```tool_call",): FENCE,
    ("[TOOL_CALLS]", "[ARGS]"): MISTRAL,
    ("[TOOL_CALLS]",): OLDER_MISTRAL,
    ("List of tools: ",): PYTHONIC,
    ("ipython", '"parameters"'): LLAMA,
    ("<|observation|>",): GLM,
    ("SmolLM, trained by Hugging Face<|im_end|>",): LIST_IN_TAGS,
}


def hinted_format(template: str) -> CallFormat | None:
    hinted = (
        one for texts, one in FORMATS_BY_TEMPLATE_TEXT.items() if all(text in template for text in texts)
    )
    return next(hinted, None)


def _variants(own: CallFormat) -> list[CallFormat]:
    """What models are known to write in place of the format that their template shows."""
    rest = own.start.lstrip().removeprefix(own.opener).lstrip()
    # The outer tag is left out, as Qwen3-Coder often does.
    if MARKER.fullmatch(own.opener) and rest.startswith("<"):
        return [replace(own, start=rest)]
    # After some text, a model whose format has no opener starts a call as it would start a second one.
    if not own.opener and own.between and (later := replace(own, start=own.between)).opener.strip(",;"):
        return [later]
    if own == PYTHONIC:
        return [replace(own, start="[", end="]")]
    return [FUNCTOOLS] if own == BARRED_TAGS else []


def accepted_formats(own: CallFormat | None) -> list[CallFormat]:
    """The formats to parse, in order. A model with no format of its own also gets those with no opener."""
    formats = [*MARKED, LLAMA, GLM] if own is None else [own, *MARKED, *_variants(own)]
    return list(dict.fromkeys(formats))
