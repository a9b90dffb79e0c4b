"""Renders a chat template to text, for the checks that find out what it does. It needs no tokenizer."""

from collections.abc import Mapping
from functools import partial

from jinja2 import meta
from jinja2.sandbox import SandboxedEnvironment

from modelyard.resources.schema import Json
from modelyard_serving.text.chat.time_limit import TemplateTimeoutError, time_limit

# A check's own limit. After two that pass it, the template is not run for the dozens that would follow.
CHECK_SECONDS, MOST_TIMEOUTS = 2, 2


class Jinja:
    def __init__(self, source: str, special_tokens: Mapping[str, object]) -> None:
        """Raises TemplateSyntaxError."""
        # Imported here, since it takes seconds and the probes must answer meanwhile.
        from transformers.utils.chat_template_utils import _compile_jinja_template

        # transformers caches this object, and apply_chat_template gets the same one.
        self._template = _compile_jinja_template(source)
        self.source, self._special_tokens, self._timeouts = source, special_tokens, 0
        # Off once it runs for requests, which have a limit each.
        self.has_own_limit = True
        # Kimi's template appends to a list. That is safe, since a template gets a copy of its inputs.
        environment = self._template.environment
        environment.is_safe_attribute = partial(SandboxedEnvironment.is_safe_attribute, environment)
        self.variables: set[str] = meta.find_undeclared_variables(environment.parse(source))

    def render(self, turns: list[Json], /, **variables: object) -> str:
        """Empty if the template refuses the turns."""
        if not self.has_own_limit:
            return self._render(turns, variables)
        if self._timeouts >= MOST_TIMEOUTS:
            return ""
        try:
            with time_limit(CHECK_SECONDS):
                return self._render(turns, variables)
        except TemplateTimeoutError:
            self._timeouts += 1
            return ""

    def _render(self, turns: list[Json], variables: Json) -> str:
        try:
            return str(
                self._template.render({**self._special_tokens, "tools": None, **variables}, messages=turns)
            )
        # A template is a program, and can raise anything.
        except Exception:
            return ""
