"""Short chat templates with the habits of real families."""

TURN = "<{{ message.role }}>{{ message.content }}"
LISTING = "{% for tool in tools or [] %}(tool {{ tool.function.name }}){% endfor %}"


def _template(turn, start=LISTING, end="<assistant>"):
    turns = f"{{% for message in messages %}}{turn}<|turn|>{{% endfor %}}"
    return f"{start}{turns}{{% if add_generation_prompt %}}{end}{{% endif %}}"


def _each_call(text):
    return f"{{% for call in message.tool_calls or [] %}}{text}{{% endfor %}}"


NAME, ARGUMENTS = "{{ call.function.name }}", "{{ call.function.arguments | tojson }}"
REASONING = "{% if message.reasoning_content %}<think>{{ message.reasoning_content }}</think>{% endif %}"

QWEN = _template(
    REASONING + TURN + _each_call(f"<tool_call>{NAME} {ARGUMENTS}</tool_call>"),
    end="<assistant>{% if not enable_thinking %}<think></think>{% endif %}{{ mood }}",
)
ALWAYS_THINKS = _template(TURN, start="", end="<assistant><think>\n")
MISTRAL = _template(
    TURN
    + _each_call(f"[TOOL_CALLS]{NAME}[ARGS]{ARGUMENTS}#{{{{ call.id }}}}")
    + "{% if message.role == 'tool' %}#{{ message.tool_call_id }} of {{ message.name }}"
    "{% if message.tool_call_id | length != 9 %}"
    "{{ raise_exception('ids have nine characters') }}{% endif %}{% endif %}"
)
LLAMA = _template(
    "{% if message.tool_calls and message.tool_calls | length > 1 %}"
    "{{ raise_exception('one call') }}{% endif %}"
    "<{{ 'ipython' if message.role == 'tool' else message.role }}>{{ message.content }}"
    + _each_call(f'{NAME} "parameters" {ARGUMENTS}')
)
GLM = _template(
    "{% if message.role == 'observation' %}<|observation|>{{ message.content }}"
    "{% elif message.role != 'tool' %}<{{ message.role }}>{{ message.metadata }}|"
    "{{ message.content }}{% endif %}"
)
GEMMA = _template(
    "{% if message.role != ['user', 'assistant'][loop.index0 % 2] %}"
    "{{ raise_exception('must alternate') }}{% endif %}" + TURN,
    start="",
)
ONLY_PARTS = _template(
    "<{{ message.role }}>{% for part in message.content %}{{ part.text }}{% endfor %}", start=""
)
