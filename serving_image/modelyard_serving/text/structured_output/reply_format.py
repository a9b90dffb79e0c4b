"""Derives a reply's grammar and parser settings from the request."""

from dataclasses import dataclass, field, replace

from modelyard.wire.complete import CompleteRequest
from modelyard.wire.messages import Conversation
from modelyard.wire.structured_outputs import StructuredOutputs
from modelyard_serving.errors import BadRequestError, UnsupportedError
from modelyard_serving.text.chat.template import Rendered
from modelyard_serving.text.parsers.call_format import CallFormat
from modelyard_serving.text.parsers.reply_parser import ParserConfig
from modelyard_serving.text.parsers.tool_calls import Functions
from modelyard_serving.text.parsers.tool_formats import TAGS, accepted_formats
from modelyard_serving.text.structured_output import grammar
from modelyard_serving.text.structured_output.arguments import closed_schema, fits_pairs
from modelyard_serving.text.structured_output.compiler import GrammarCompiler
from modelyard_serving.text.structured_output.matcher import GuidanceMatcher
from modelyard_serving.text.structured_output.refused_schemas import refused_path
from modelyard_serving.text.tokenizer import Tokenizer

# The fallback format allows one call, since a model not trained on tools does not know when to stop.
ONE_IN_TAGS = replace(TAGS, between=None)


def _enforced_format(own: CallFormat | None, functions: Functions, must_call: bool) -> CallFormat:
    """The model's own format, unless that cannot express one of the schemas. JSON can express them all."""
    enforced = (one for one in functions.values() if must_call or one.strict)
    return own if own and (not own.pairs or all(map(fits_pairs, enforced))) else ONE_IN_TAGS


@dataclass(frozen=True)
class ReplyFormat:
    parser_config: ParserConfig = field(default_factory=ParserConfig)
    matcher: GuidanceMatcher | None = None


class ReplyFormats:
    def __init__(self, tokenizer: Tokenizer, refuses_slow_masks: bool) -> None:
        self._tokenizer = tokenizer
        self._compiler = (
            GrammarCompiler(tokenizer.vocabulary, refuses_slow_masks) if tokenizer.vocabulary else None
        )

    async def _content(self, request: StructuredOutputs, compiler: GrammarCompiler) -> str | None:
        if (schema := request.json_schema) is not None:
            return grammar.json_rule(schema, request.guided_whitespace_pattern)
        if request.guided_regex is not None:
            return grammar.regex_rule(request.guided_regex)
        if request.guided_grammar is not None:
            return grammar.nested_rule(await compiler.as_lark(request.guided_grammar, "guided_grammar"))
        choices = request.guided_choice or (request.choices if isinstance(request, CompleteRequest) else None)
        return grammar.choice_rule(choices) if choices else None

    async def _guided(
        self,
        request: StructuredOutputs,
        parser_config: ParserConfig,
        tool_rules: grammar.ToolCallRules | None,
    ) -> ReplyFormat:
        param = request.form if request.form and not (tool_rules and tool_rules.required) else "tools"
        if self._compiler is None:
            raise UnsupportedError(
                f"{param} cannot be enforced with this model's tokenizer. It writes free text.", param
            )
        writer = grammar.GrammarWriter(
            parser_config, request.guided_whitespace_pattern, self._tokenizer.control_tokens
        )
        text = writer.write(await self._content(request, self._compiler), tool_rules)
        text = grammar.with_special_tokens_as_text(text, self._tokenizer.special_tokens.values())
        try:
            return ReplyFormat(parser_config, await self._compiler.compile(text, param))
        except BadRequestError as error:
            enforced = (
                one
                for one in parser_config.functions.values()
                if one.strict or (tool_rules and tool_rules.required)
            )
            schemas = {f"the tool {one.name}: parameters": closed_schema(one) for one in enforced}
            if request.json_schema is not None:
                schemas["schema"] = request.json_schema
            if (path := await refused_path(self._compiler, schemas)) in (None, "schema"):
                raise
            raise BadRequestError(f"{str(error).rstrip('.')}. It is in {path}.", param) from None

    async def for_text(self, request: StructuredOutputs) -> ReplyFormat:
        return await self._guided(request, ParserConfig(), None) if request.form else ReplyFormat()

    async def for_chat(
        self, request: StructuredOutputs, conversation: Conversation, prompt: Rendered
    ) -> ReplyFormat:
        functions = {function.name: function for function in conversation.callable}
        formats = accepted_formats(prompt.call_format) if functions else []
        parser_config = ParserConfig(
            prompt.reasoning, formats, functions, conversation.may_call_several, content=prompt.content
        )
        if not (request.form or conversation.must_call or any(one.strict for one in functions.values())):
            return ReplyFormat(parser_config)
        tool_rules = (
            grammar.ToolCallRules(
                _enforced_format(prompt.call_format, functions, conversation.must_call),
                conversation.must_call,
            )
            if functions
            else None
        )
        parser_config = replace(
            parser_config,
            reasoning=prompt.reasoning if prompt.may_reason else None,
            formats=[tool_rules.format] if tool_rules else [],
            literal_content=request.form is not None,
        )
        return await self._guided(request, parser_config, tool_rules)
