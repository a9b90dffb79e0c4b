"""Validates a text request, and submits one engine request for each of its replies."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from prometheus_client import CollectorRegistry, Gauge

from modelyard.resources.schema import Json
from modelyard.wire.messages import MOST_MESSAGES
from modelyard.wire.sampling import Sampling
from modelyard_common.launch import CONTEXT_METRIC, ServingSpec
from modelyard_serving.admission.adapters import Adapters
from modelyard_serving.admission.admit import Cost
from modelyard_serving.admission.capacity import Capacity
from modelyard_serving.admission.identity import identity
from modelyard_serving.engines.interface import Engine, EngineRequest, Prompt
from modelyard_serving.errors import BadRequestError, NotFoundError, NotReadyError, UnsupportedError
from modelyard_serving.text.chat.prompts import ChatAdapter, ChatPrompts
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.generation_config import TextOptions, generation_defaults, refusal_of_file
from modelyard_serving.text.metrics import TextMetrics, export_for_inference_extension
from modelyard_serving.text.output_processor import OutputProcessor
from modelyard_serving.text.replies import EngineReplies
from modelyard_serving.text.resuming import digest
from modelyard_serving.text.structured_output.reply_format import ReplyFormat, ReplyFormats
from modelyard_serving.text.tokenizer import Tokenizer, load_in_background

# Enough of a prompt's end to tell whether the reply starts a word or finishes a character.
CONTEXT_TOKENS = 6
MAX_WAITING = 256


@dataclass(frozen=True)
class TextRequest:
    """The internal request that every route translates to."""

    prompts: Sequence[Prompt]
    # For each prompt, this is lowered to what fits in the context.
    max_new_tokens: int
    sampling: Sampling
    adapter: ChatAdapter | None = None
    reply_format: ReplyFormat = field(default_factory=ReplyFormat)
    sequences_per_prompt: int = 1
    top_logprobs: int | None = None
    scores_prompts: bool = False
    continues_text: bool = False
    streams_calls: bool = False
    skip_special_tokens: bool = True
    # Tokens that end a reply, in addition to the model's own EOS tokens.
    end_tokens: frozenset[int] = frozenset()


class TextModel:
    def __init__(
        self,
        spec: ServingSpec,
        start: Callable[[], Engine],
        metrics: CollectorRegistry,
        options: TextOptions,
    ) -> None:
        self.defaults = generation_defaults(spec.folder, options)
        encoders = load_in_background(spec.folder, spec.config.trust_remote_code)
        self.name, self.engine = spec.model, (engine := start())
        self._deployment, self._takes_adapters = spec.deployment, spec.takes_adapters
        # An own app may generate more than once for a request, which one journal cannot hold.
        self._resumes = not spec.app
        # The capacity includes the running replies, since in a burst all of them wait for a moment.
        self.places = Capacity(engine.max_num_seqs + MAX_WAITING)
        self.tokenizer = Tokenizer(encoders.result(), engine)
        self.prompts = ChatPrompts(self.tokenizer, engine.vision_encoder, spec)
        self.adapters = Adapters(engine, self.prompts.read_adapter, spec.adapter_parameters)
        self.adapters.serve({one.name: self.adapters.read(one) for one in spec.adapters})
        self.formats = ReplyFormats(self.tokenizer, refuses_slow_masks=spec.config.engine == "vllm")
        self.metrics = TextMetrics(engine.request_counts, metrics)
        export_for_inference_extension(engine, metrics)
        Gauge(CONTEXT_METRIC, "The context length.", registry=metrics).set(engine.max_total_tokens)
        self._check_defaults()

    def _check_defaults(self) -> None:
        """Fails the load if the engine lacks a default setting, which would fail every request."""
        request = TextRequest([Prompt([0])], 1, Sampling.model_validate(self.defaults.sampling))
        try:
            self.engine.check(self._engine_requests(request)[0])
        except UnsupportedError as error:
            raise refusal_of_file(f"or config.options asks for what the engine lacks: {error}") from None

    def describe(self) -> Json:
        limits = {
            "total_tokens": self.engine.max_total_tokens,
            "prompt_characters": self.tokenizer.max_characters,
            "messages": MOST_MESSAGES,
            "running_requests": self.engine.max_num_seqs,
            "waiting_requests": MAX_WAITING,
        }
        return {**self.engine.describe(), "sampling_defaults": self.defaults.sampling, "limits": limits}

    async def adapter(self, name: str | None) -> ChatAdapter | None:
        """The adapter that a native route's `adapter` selects."""
        if (name := identity().adapter or name) is None:
            return None
        if not (self.adapters.knows(name) or identity().adapter):
            served = ", ".join(self.adapters.served)
            known = f"There are: {served}." if served else "This model has none."
            raise NotFoundError(f"No adapter is called {name[:80]}. {known}", "adapter", "model_not_found")
        return await self.adapters.use(name)

    async def adapter_named(self, name: str | None) -> ChatAdapter | None:
        """The adapter that `model` selects. If the model takes adapters, an unknown name is a 404."""
        caller = identity()
        own_names = {self.name, self._deployment, caller.deployment, caller.service}
        prefix, _, rest = (name or "").partition(":")
        names_adapter = bool(rest) and prefix in own_names
        if self.adapters.knows(adapter := rest if names_adapter else name) or caller.adapter:
            return await self.adapter(adapter)
        # The gateway has already checked a route's names.
        if not name or name in own_names or caller.route or not (self._takes_adapters or names_adapter):
            return None
        known = ", ".join([caller.deployment or self.name, *self.adapters.served])
        raise NotFoundError(
            f"No model is called {name[:80]}. There are: {known}.", "model", "model_not_found"
        )

    def check_tokens(self, tokens: Iterable[int], param: str) -> None:
        if (largest := max(tokens, default=0)) >= (size := self.engine.vocabulary_size):
            raise BadRequestError(
                f"{param} has the token id {largest}, and this model's end at {size - 1}.", param
            )

    def _check(self, request: TextRequest) -> None:
        param, sampling = "prompt" if request.continues_text else "messages", request.sampling
        for prompt in request.prompts:
            if not prompt.tokens:
                raise BadRequestError(f"{param} must give at least one token.", param)
            # An image's token may lie beyond the vocabulary.
            self.check_tokens(prompt.images.hash_ids if prompt.images else prompt.tokens, param)
        self.check_tokens(sampling.logit_bias, "logit_bias")
        self.check_tokens(sampling.stop_token_ids, "stop_token_ids")
        if sampling.min_tokens > (most := min(self._max_new_tokens(request, one) for one in request.prompts)):
            raise BadRequestError(f"min_tokens is over the {most} that the reply may have.", "min_tokens")

    def _max_new_tokens(self, request: TextRequest, prompt: Prompt) -> int:
        return min(request.max_new_tokens, self.engine.max_total_tokens - len(prompt.tokens))

    def _end_tokens(self, request: TextRequest) -> frozenset[int]:
        of_adapter = request.adapter.details.end_tokens if request.adapter else ()
        return self.tokenizer.eos_tokens.union(request.end_tokens, of_adapter)

    def _sampling(self, request: TextRequest) -> Sampling:
        """The request's sampling, biased against the tokens that the generation config suppresses."""
        suppressed = self.defaults.suppressed_tokens - self.tokenizer.eos_tokens
        bias = {token: -100.0 for token in suppressed if token < self.engine.vocabulary_size}
        sampling = request.sampling
        return sampling.model_copy(update={"logit_bias": bias | sampling.logit_bias}) if bias else sampling

    def _stop_tokens(self, request: TextRequest) -> frozenset[int]:
        sampling = request.sampling
        # ignore_eos does not apply under a grammar, which allows nothing after its end.
        ends = (
            frozenset()
            if sampling.ignore_eos and not request.reply_format.matcher
            else self._end_tokens(request)
        )
        # A special token never becomes text, so a stop string that names one becomes a stop token.
        named = (token for token, text in self.tokenizer.special_tokens.items() if text in sampling.stop)
        return frozenset(
            token
            for token in ends.union(sampling.stop_token_ids, named)
            if token < self.engine.vocabulary_size
        )

    def _engine_requests(self, request: TextRequest) -> list[EngineRequest]:
        sampling, matcher = self._sampling(request), request.reply_format.matcher
        shared = EngineRequest(
            (),
            request.max_new_tokens,
            sampling,
            self._stop_tokens(request),
            request.adapter.key if request.adapter else None,
            top_logprobs=request.top_logprobs,
            prompt_logprobs_from=1 if request.scores_prompts else None,
        )
        samplings = [
            sampling
            if sampling.seed is None
            else sampling.model_copy(update={"seed": sampling.seed + number})
            for number in range(request.sequences_per_prompt)
        ]
        return [
            replace(
                shared,
                prompt=prompt.tokens,
                max_new_tokens=self._max_new_tokens(request, prompt),
                images=prompt.images,
                sampling=one,
                matcher=matcher and matcher.another(),
            )
            for prompt in request.prompts
            for one in samplings
        ]

    def generate(self, request: TextRequest) -> EngineReplies:
        """Starts the replies. Each prompt must fit the context."""
        self._check(request)
        # A resumed stream is submitted only after its 200, and a failure then would count as a crash.
        if problem := self.engine.problem():
            raise NotReadyError(problem)
        engine_requests, parser_config = self._engine_requests(request), request.reply_format.parser_config
        self.engine.check(engine_requests[0])
        if (journal := identity().journal).is_wanted:
            can_resume = self._resumes and self.engine.can_resume(engine_requests[0])
            journal.begin(digest(identity().fingerprint, request.prompts) if can_resume else None)
        cost = Cost(self.places, len(engine_requests), sum(len(one.tokens) for one in request.prompts))
        replies = EngineReplies(self.engine, self.metrics, cost)
        needed = parser_config.needed_among(self.tokenizer.special_tokens.values())
        special = self.tokenizer.special_tokens if request.skip_special_tokens else {}
        hidden = {token for token, text in special.items() if text not in needed}
        for index, engine_request in enumerate(engine_requests):
            context = engine_request.prompt[-CONTEXT_TOKENS:] if request.continues_text else []
            detokenizer = Detokenizer(self.tokenizer.decode, hidden, context)
            processor = OutputProcessor(
                index,
                detokenizer,
                request.sampling.stop,
                parser_config,
                streams_calls=request.streams_calls,
                seed=journal.start.id if journal.is_written else None,
            )
            replies.start(engine_request, processor, counts_prompt=index % request.sequences_per_prompt == 0)
        return replies
