"""From a request's fields to what its replies are held to, and how they are split."""

from dataclasses import dataclass, field, replace

from modelyard.wire.complete import CompleteRequest
from modelyard.wire.guidance import Guidance
from modelyard.wire.messages import Conversation
from modelyard_serving.errors import UnsupportedError
from modelyard_serving.text.chat.template import Rendered
from modelyard_serving.text.guiding import grammar
from modelyard_serving.text.guiding.compiler import GrammarCompiler, MatcherGuide
from modelyard_serving.text.splitting.formats import TAGS, understood_formats
from modelyard_serving.text.splitting.splitter import Expected
from modelyard_serving.text.tokenizer import Tokenizer

# A model that was never taught to call tools does not know when to stop.
ONE_IN_TAGS = replace(TAGS, gap=None)


@dataclass(frozen=True)
class Form:
    expected: Expected = field(default_factory=Expected)
    guide: MatcherGuide | None = None


class Forms:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._compiler = GrammarCompiler(tokenizer.vocabulary) if tokenizer.vocabulary else None

    async def _content(self, request: Guidance, compiler: GrammarCompiler) -> str | None:
        if (schema := request.json_schema) is not None:
            return grammar.json_rule(schema, request.guided_whitespace_pattern)
        if request.guided_regex is not None:
            return grammar.regex_rule(request.guided_regex)
        if request.guided_grammar is not None:
            return grammar.nested_rule(await compiler.as_lark(request.guided_grammar, "guided_grammar"))
        choices = request.guided_choice or (request.choices if isinstance(request, CompleteRequest) else None)
        return grammar.choice_rule(choices) if choices else None

    async def _guided(self, request: Guidance, expected: Expected, calling: grammar.Calling | None) -> Form:
        param = request.form if request.form and not (calling and calling.required) else "tools"
        if self._compiler is None:
            raise UnsupportedError(
                f"{param} cannot be enforced with this model's tokenizer. It writes free text.", param
            )
        writer = grammar.GrammarWriter(
            expected, request.guided_whitespace_pattern, self._tokenizer.marker_token
        )
        text = writer.write(await self._content(request, self._compiler), calling)
        text = grammar.with_special_texts_spelt_out(text, self._tokenizer.special_tokens.values())
        return Form(expected, await self._compiler.compile(text, param))

    async def for_text(self, request: Guidance) -> Form:
        return await self._guided(request, Expected(), None) if request.form else Form()

    async def for_chat(self, request: Guidance, conversation: Conversation, prompt: Rendered) -> Form:
        functions = {function.name: function for function in conversation.callable}
        formats = understood_formats(prompt.call_format) if functions else []
        expected = Expected(prompt.reasoning, formats, functions, conversation.may_call_several)
        if not (request.form or conversation.must_call or any(one.strict for one in functions.values())):
            return Form(expected)
        calling = (
            grammar.Calling(prompt.call_format or ONE_IN_TAGS, conversation.must_call) if functions else None
        )
        expected = replace(
            expected,
            reasoning=prompt.reasoning if prompt.may_reason else None,
            formats=[calling.format] if calling else [],
            literal_content=request.form is not None,
        )
        return await self._guided(request, expected, calling)
