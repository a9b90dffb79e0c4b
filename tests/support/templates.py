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
# For a model that recites: its turn is written as it generates it.
RECITING = _template(
    f"<{{{{ message.role }}}}>{REASONING}{{{{ message.content }}}}"
    + _each_call(f'<tool_call>{{"name": "{NAME}", "arguments": {ARGUMENTS}}}</tool_call>'),
    end="<assistant>{% if not enable_thinking %}<think></think>{% endif %}",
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


def _each_argument(text, separator=""):
    gap = f"{{% if not loop.last %}}{separator}{{% endif %}}"
    return f"{{% for key, value in call.function.arguments | items %}}{text}{gap}{{% endfor %}}"


def _section(opener, call, closer, separator=""):
    calls = _each_call(f"{call}{{% if not loop.last %}}{separator}{{% endif %}}")
    return f"{{% if message.tool_calls %}}{opener}{calls}{closer}{{% endif %}}"


def _thought(opener, closer, key="reasoning_content", condition=""):
    return f"{{% if message.{key} {condition} %}}{opener}{{{{ message.{key} }}}}{closer}{{% endif %}}"


ROLE, CONTENT = "<{{ message.role }}>", "{{ message.content }}"
BARE_VALUE, NEWLINE = "{{ value if value is string else value | tojson }}", "{{ '\\n' }}"
QUOTED_VALUES = """{% macro quoted(value) %}
{%- if value is string %}<|q|>{{ value }}<|q|>
{%- elif value is mapping %}{{ '{' }}
{%- for k, one in value | items %}{{ k }}:{{ quoted(one) }},{% endfor %}}
{%- elif value is iterable %}[{% for one in value %}{{ quoted(one) }},{% endfor %}]
{%- else %}{{ value | tojson }}{% endif %}{% endmacro %}"""

ELEMENTS = """{% macro element(value) %}
{%- if value is mapping %}
{%- for k, one in value | items %}]<]ns[>[<{{ k }}>{{ element(one) }}]<]ns[>[</{{ k }}>{% endfor %}
{%- elif value is string %}{{ value }}
{%- elif value is iterable %}{% for one in value %}{{ element({'li': one}) }}{% endfor %}
{%- else %}{{ value | tojson }}{% endif %}{% endmacro %}"""

# The habits of real families, under markers that no model has: nothing but derivation can read these.
FAMILIES = {
    "objects in tags": _template(
        ROLE
        + _thought("<muse>\n", "\n</muse>\n\n")
        + CONTENT
        + _each_call(f'\n<use>\n{{"tool": "{NAME}", "input": {ARGUMENTS}}}\n</use>')
    ),
    "a list with ids": _template(
        TURN
        + _section(
            "[USE][", f'{{"name": "{NAME}", "arguments": {ARGUMENTS}, "id": "{{{{ call.id }}}}"}}', "]", ", "
        )
    ),
    "nested tags": _template(
        TURN
        + _each_call(
            f"<use>\n<fn={NAME}>{NEWLINE}"
            + _each_argument(f"<arg={{{{ key }}}}>{NEWLINE}{BARE_VALUE}\n</arg>{NEWLINE}")
            + "</fn>\n</use>"
        )
    ),
    "tags that state the type": _template(
        TURN
        + _section(
            "<|X|calls>",
            f'<|X|run name="{NAME}">'
            + _each_argument(
                '<|X|in name="{{ key }}" text="{{ (value is string) | tojson }}">' + BARE_VALUE + "</|X|in>"
            )
            + "</|X|run>",
            "</|X|calls>",
        )
    ),
    "a quote token": _template(
        ROLE
        + _thought("<|lane>muse\n", "\n<lane|>", "reasoning", "and message.tool_calls")
        + _each_call(
            f"<|use>run:{NAME}{{{{ '{{' }}}}"
            + _each_argument("{{ key }}:{{ quoted(value) }}", ",")
            + "}<use|>"
        )
        + CONTENT,
        start=QUOTED_VALUES + LISTING,
    ),
    "python with nothing escaped": _template(
        TURN
        + _section(
            "<|use|>[",
            f"{NAME}("
            + _each_argument('{{ key }}={{ "\'" + value + "\'" if value is string else value }}', ", ")
            + ")",
            "]<|used|>",
            ", ",
        )
    ),
    "a counter, and a list that it changes": _template(
        TURN
        + _section(
            "<|uses|>",
            f"{{% set _ = made.append(1) %}}"
            f"<|use|>fn.{NAME}:{{{{ made | length }}}}<|with|>{ARGUMENTS}<|used|>",
            "<|done|>",
        ),
        start="{% set made = [] %}" + LISTING,
    ),
    "arguments as text, and no tools": _template(
        TURN
        + _section(
            "<|uses|>",
            f"<|use|>{NAME}\n```json\n{{{{ '' + call.function.arguments }}}}\n```<|used|>",
            "<|done|>",
        ),
        start="",
    ),
    "markers around the content": _template(
        ROLE
        + _thought("<|muse|>", "<|mused|>", "thinking")
        + "{% if message.role == 'assistant' and not message.tool_calls %}<|say|>"
        + CONTENT
        + "<|said|>"
        + "{% elif not message.tool_calls %}"
        + CONTENT
        + "{% endif %}"
        + _section(
            "<|do|>[",
            f'{{"n": "{{{{ loop.index0 }}}}", "tool": "{NAME}", "with": {ARGUMENTS}}}',
            "]<|done|>",
            ",",
        )
    ),
    "nested elements": _template(
        TURN
        + _section(
            "]<]ns[>[<uses>\n",
            f']<]ns[>[<use name="{NAME}">{{{{ element(call.function.arguments) }}}}]<]ns[>[</use>{NEWLINE}',
            "]<]ns[>[</uses>",
        ),
        start=ELEMENTS + LISTING,
    ),
    "one bare object": _template(
        TURN
        + "{% if message.tool_calls %}{% set call = message.tool_calls[0] %}"
        + f'{{"name": "{NAME}", "parameters": {ARGUMENTS}}}{{% endif %}}'
    ),
}
HARMONY = (
    LISTING + "{% for message in messages %}{% if message.tool_calls %}{% set call = message.tool_calls[0] %}"
    f"<|start|>assistant to=functions.{NAME}<|channel|>commentary json<|message|>{ARGUMENTS}<|call|>"
    "{% elif message.role != 'system' or loop.first %}<|start|>{{ message.role }}"
    "{{ '<|channel|>final' if message.role == 'assistant' }}"
    "<|message|>{{ message.content }}<|end|>{% endif %}"
    "{% endfor %}{% if add_generation_prompt %}<|start|>assistant{% endif %}"
)
NAME_IN_THE_ID = _template(
    TURN + _section("<|uses|>", f"<|use|>{{{{ call.id }}}}<|with|>{ARGUMENTS}<|used|>", "<|done|>")
)
TOOLS_IN_THE_SYSTEM_MESSAGE = _template(
    TURN + "{% if 'tools' in message %}{{ '<|tool|>' + message.tools }}{% endif %}", start=""
)

# Shows a parameter's name, type, description and choices, and nothing that is nested or named like a keyword.
FLAT_SCHEMAS = _template(
    TURN + _each_call(f"<tool_call>{NAME} {ARGUMENTS}</tool_call>"),
    start="{% for tool in tools or [] %}({{ tool.function.name }}: {{ tool.function.description }}"
    "{% for key, one in tool.function.parameters.properties | items if key != 'type' %}"
    " {{ key }}={{ one.type }}{{ one.enum }}{{ one.description }}{% endfor %}){% endfor %}",
)
# Takes a system message only first, and shows reasoning only since the user's last message.
SYSTEM_FIRST = _template(
    "{% if message.role == 'system' and not loop.first %}{{ raise_exception('first') }}{% endif %}"
    + _thought(
        "<think>", "</think>", condition="and 'user' not in messages[loop.index:] | map(attribute='role')"
    )
    + TURN
    + _each_call(f"<tool_call>{NAME} {ARGUMENTS}</tool_call>"),
    start="",
)
HOISTS_SYSTEM = _template(
    "{% if message.role != 'system' %}" + TURN + "{% endif %}",
    start="{% for one in messages if one.role == 'system' %}{{ one.content }}{% endfor %}",
)
IMAGES_ONLY_FROM_USERS = _template(
    ROLE
    + "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    "{{ '<|image|>' if part.type == 'image' and message.role == 'user' else part.text }}"
    "{% endfor %}{% endif %}" + _each_call(f"<tool_call>{NAME} {ARGUMENTS}</tool_call>")
)
