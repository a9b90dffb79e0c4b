"""A tokenizer and an engine, with the checks that come before a reply's first byte."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from prometheus_client import CollectorRegistry

from modelyard.launch import ServingSpec
from modelyard.resources.schema import Json
from modelyard.wire.messages import MOST_MESSAGES
from modelyard.wire.sampling import Sampling
from modelyard_serving.errors import BadRequestError, NotFoundError
from modelyard_serving.text.chat.prompts import ChatPrompts
from modelyard_serving.text.detokenizer import Detokenizer
from modelyard_serving.text.generation import MOST_WAITING, Engine, Generation, Prompt, check_queue
from modelyard_serving.text.guiding.forms import Form, Forms
from modelyard_serving.text.metrics import TextMetrics
from modelyard_serving.text.replies import Replies
from modelyard_serving.text.reply import Reply
from modelyard_serving.text.splitting.splitter import Splitter
from modelyard_serving.text.stop_strings import StopStrings
from modelyard_serving.text.tokenizer import Tokenizer

# Enough of a prompt's end to tell whether the reply starts a word or finishes a character.
CONTEXT_TOKENS = 6


@dataclass(frozen=True)
class Order:
    """What a request of either family of routes asks for."""

    prompts: Sequence[Prompt]
    max_new_tokens: int
    sampling: Sampling
    adapter: str | None = None
    form: Form = field(default_factory=Form)
    # Replies to each prompt.
    tries: int = 1
    alternatives: int | None = None
    scores_prompts: bool = False
    continues_text: bool = False


class TextModel:
    def __init__(self, spec: ServingSpec, engine: Engine, metrics: CollectorRegistry) -> None:
        self.name, self.engine = spec.model, engine
        self.adapters = [adapter.name for adapter in spec.adapters]
        self.tokenizer = Tokenizer(spec.folder, engine, spec.config.trust_remote_code)
        self.prompts = ChatPrompts(self.tokenizer, engine.sight, spec.config)
        self.forms = Forms(self.tokenizer)
        self.metrics = TextMetrics(engine.load, metrics)

    def describe(self) -> Json:
        limits = {
            "total_tokens": self.engine.max_total_tokens,
            "prompt_characters": self.tokenizer.most_characters,
            "messages": MOST_MESSAGES,
            "running_requests": self.engine.most_running,
            "waiting_requests": MOST_WAITING,
        }
        return {**self.engine.describe(), "limits": limits}

    def check_adapter(self, name: str | None) -> None:
        if name is not None and name not in self.adapters:
            known = (
                f"There are: {', '.join(self.adapters)}." if self.adapters else "spec.adapters lists none."
            )
            raise NotFoundError(f"No adapter is called {name[:80]}. {known}", "adapter", "model_not_found")

    def check_tokens(self, tokens: Iterable[int], param: str) -> None:
        if (largest := max(tokens, default=0)) >= (size := self.engine.vocabulary_size):
            raise BadRequestError(
                f"{param} has the token id {largest}, and this model's end at {size - 1}.", param
            )

    def _check(self, order: Order) -> None:
        param, sampling = "prompt" if order.continues_text else "messages", order.sampling
        for prompt in order.prompts:
            if not prompt.tokens:
                raise BadRequestError(f"{param} must give at least one token.", param)
            # A picture's token may lie beyond the vocabulary.
            self.check_tokens(prompt.pictures.identity if prompt.pictures else prompt.tokens, param)
        self.check_tokens(sampling.logit_bias, "logit_bias")
        self.check_tokens(sampling.stop_token_ids, "stop_token_ids")
        if sampling.min_tokens > order.max_new_tokens:
            raise BadRequestError(
                f"min_tokens is over the {order.max_new_tokens} that the reply may have.", "min_tokens"
            )

    def _stop_tokens(self, order: Order) -> frozenset[int]:
        sampling = order.sampling
        # After a grammar's end there is nothing to go on with.
        ends = frozenset() if sampling.ignore_eos and not order.form.guide else self.tokenizer.end_tokens
        # A special token never becomes text, so a stop string could not find it.
        named = (token for token, text in self.tokenizer.special_tokens.items() if text in sampling.stop)
        return frozenset(
            token
            for token in ends.union(sampling.stop_token_ids, named)
            if token < self.engine.vocabulary_size
        )

    def _generations(self, order: Order) -> list[Generation]:
        sampling, guide = order.sampling, order.form.guide
        shared = Generation(
            (),
            order.max_new_tokens,
            sampling,
            self._stop_tokens(order),
            order.adapter,
            alternatives=order.alternatives,
            scored_from=1 if order.scores_prompts else None,
        )
        samplings = [
            sampling
            if sampling.seed is None
            else sampling.model_copy(update={"seed": sampling.seed + number})
            for number in range(order.tries)
        ]
        return [
            replace(
                shared,
                prompt=prompt.tokens,
                pictures=prompt.pictures,
                sampling=one,
                guide=guide and guide.another(),
            )
            for prompt in order.prompts
            for one in samplings
        ]

    def generate(self, order: Order) -> Replies:
        """The caller has made each prompt fit, and must cancel the replies when it is done with them."""
        self._check(order)
        generations, expected = self._generations(order), order.form.expected
        self.engine.check(generations[0])
        check_queue(self.engine, len(generations))
        markers = expected.markers
        hidden = {token for token, text in self.tokenizer.special_tokens.items() if text not in markers}
        replies = Replies(self.engine, self.metrics)
        try:
            for index, generation in enumerate(generations):
                context = generation.prompt[-CONTEXT_TOKENS:] if order.continues_text else []
                detokenizer = Detokenizer(self.tokenizer.decode, hidden, context)
                reply = Reply(index, detokenizer, StopStrings(order.sampling.stop), Splitter(expected))
                replies.start(generation, reply, is_first_try=index % order.tries == 0)
        except BaseException:
            replies.cancel()
            raise
        return replies
