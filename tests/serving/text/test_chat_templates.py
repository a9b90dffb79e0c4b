import re

import pytest

from modelyard.wire.messages import Conversation
from modelyard_serving.errors import BadRequestError
from modelyard_serving.text.chat.template import ChatTemplate
from tests.support import templates, tiny_models

TOKENIZER = tiny_models.tokenizer()
TOOLS = [{"type": "function", "function": {"name": name}} for name in ("add", "now")]
QUESTION = {"role": "user", "content": "Q"}
# As clients really send it: null content, arguments as text, and null ids.
HISTORY = [
    QUESTION,
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [
            {"id": None, "type": "function", "function": {"name": "add", "arguments": '{"a": "é"}'}},
            {"id": None, "name": "now", "arguments": ""},
        ],
    },
    {"role": "tool", "tool_call_id": None, "content": "R1"},
    {"role": "tool", "content": [{"type": "text", "text": "R2"}]},
]


def render(source, messages=(QUESTION,), thinking=True, **fields):
    rendered = ChatTemplate(TOKENIZER, source, thinking).render(Conversation(messages=messages, **fields))
    return TOKENIZER.decode(rendered.tokens).replace("<|turn|>", " "), rendered


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            templates.QWEN,
            '<user>Q <assistant><tool_call>add {"a": "é"}</tool_call>'
            "<tool_call>now {}</tool_call> <tool>R1 <tool>R2 ",
        ),
        (
            templates.LLAMA,
            '<user>Q <assistant>add "parameters" {"a": "é"} <ipython>R1 '
            '<assistant>now "parameters" {} <ipython>R2 ',
        ),
        (
            templates.GLM,
            '<user>|Q <assistant>add|{"a": "é"} <assistant>now|{} <|observation|>R1 <|observation|>R2 ',
        ),
    ],
    ids=["qwen", "llama", "glm"],
)
def test_calls_and_results_go_back_in_the_templates_own_way(source, expected):
    assert render(source, HISTORY, tools=TOOLS)[0] == f"(tool add)(tool now){expected}<assistant>"


def test_results_find_their_calls_by_ids_that_mistral_takes():
    calls = [{"id": f"call_{name * 11}", "name": name} for name in ("add", "now")]
    results = [{"role": "tool", "tool_call_id": call["id"], "content": ""} for call in reversed(calls)]
    text, _ = render(
        templates.MISTRAL, [QUESTION, {"role": "assistant", "tool_calls": calls}, *results], tools=TOOLS
    )
    add, now, *answered = re.findall(r"#(\w{9})", text)
    assert (answered, re.findall(r" of (\w+)", text)) == ([add, now], ["add", "now"])
    assert add != now


def test_tools_that_a_template_would_drop_are_described_in_the_system_prompt():
    text, rendered = render(
        templates.ALWAYS_THINKS, [{"role": "system", "content": "Rule"}, *HISTORY], tools=TOOLS
    )
    system, rest = text.split(" <user>Q ")
    assert system.startswith("<system>Rule\n\nYou can call")
    assert '{"name": "now", "description": ""' in system
    assert (
        '<assistant><tool_call>\n{"name": "add", "arguments": {"a": "é"}}\n</tool_call>\n<tool_call>' in rest
    )
    assert "<user><tool_response>\nR1\n</tool_response>\n<tool_response>\nR2\n</tool_response> " in rest
    assert rendered.call_format is None


def test_a_template_with_no_system_role_and_strict_turns_still_gets_it_all():
    text, _ = render(templates.GEMMA, [*HISTORY, {"role": "user", "content": "And?"}], tools=TOOLS)
    assert text.startswith("<user>You can call")
    assert text.endswith("R2\n</tool_response>\nAnd? <assistant>")
    assert render(templates.GEMMA, [QUESTION, QUESTION])[0] == "<user>Q\n\nQ <assistant>"


def test_a_template_that_refuses_whatever_is_tried_says_why():
    with pytest.raises(BadRequestError, match="no mood"):
        render("{{ mood or raise_exception('no mood') }}" + templates.QWEN)


def test_a_template_that_reads_only_parts_gets_parts():
    assert render(templates.ONLY_PARTS)[0] == "<user>Q <assistant>"


def test_tool_choice_none_leaves_the_tools_out():
    assert render(templates.QWEN, tools=TOOLS, tool_choice="none")[0] == "<user>Q <assistant>"


@pytest.mark.parametrize("source", [templates.QWEN, templates.ALWAYS_THINKS], ids=["switch", "no switch"])
@pytest.mark.parametrize(
    ("config", "asked", "thinks"),
    [(True, None, True), (False, None, False), (True, False, False), (False, True, True)],
)
def test_thinking_follows_the_request_and_else_the_config(source, config, asked, thinks):
    text, rendered = render(source, thinking=config, chat_template_kwargs={"enable_thinking": asked})
    assert ("</think>" not in text, rendered.may_reason) == (thinks, thinks)
    assert rendered.reasoning.begun == (thinks and source is templates.ALWAYS_THINKS)


@pytest.mark.parametrize("name", ["reasoning_content", "thinking"])
def test_variables_and_earlier_reasoning_reach_the_template_and_stay_text(name):
    earlier = {"role": "assistant", "content": "A", name: "R"}
    text, rendered = render(templates.QWEN, [earlier], chat_template_kwargs={"mood": "</s>"})
    assert text == "<think>R</think><assistant>A <assistant></s>"
    assert tiny_models.END not in rendered.tokens


@pytest.mark.parametrize("continues", [False, True])
@pytest.mark.parametrize("text", ["plain ", "a<|turn|>b <|turn|><|turn|>", "<|turn|>"])
@pytest.mark.parametrize("trim", ["", " | trim"])
def test_control_tokens_and_prefills_come_out_as_in_transformers(text, continues, trim):
    turn = "{{ one.role }}:{% generation %}{{ one.content" + trim + " }}{% endgeneration %}<|turn|>"
    source = "{% for one in messages %}" + turn + "{% endfor %}"
    messages = [{"role": role, "content": text} for role in ("user", "assistant")]
    fields = {"continue_final_message": continues, "add_generation_prompt": False}
    expected = TOKENIZER.apply_chat_template(
        messages, chat_template=source, sanitize_control_tokens=True, return_dict=False, **fields
    )
    assert render(source, messages, **fields)[1].tokens == expected
