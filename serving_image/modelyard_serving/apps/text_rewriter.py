"""Translating, summarising and rewriting with an encoder-decoder model."""

from fastapi import APIRouter

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.rewrite import RewriteOptions, RewriteRequest, Rewritten
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.errors import BadRequestError, ContextLengthError
from modelyard_serving.server.batch_queue import BatchItem, CancelCheck
from modelyard_serving.server.callers import request_usage

Rewriting = tuple[str, RewriteOptions]
# Added to each text's size in a batch, for the reply's KV cache and logits.
REPLY_SIZE = 96


class TextRewriter(QueuedApp[Rewriting, str]):
    task = Task.TEXT_REWRITER
    Options = RewriteOptions
    batch_size = 4096

    def load(self) -> None:
        from modelyard_serving.models.seq2seq import Rewriter

        self.rewriter = Rewriter(self.runtime)

    def compile(self) -> None:
        self.rewriter.compile()

    def limits(self) -> Json:
        return {"text_tokens": self.spec.config.max_total_tokens}

    def _checked(self, options: RewriteOptions) -> RewriteOptions:
        longest = self.spec.config.max_total_tokens
        # Some clients always send the default, so that much is lowered to what fits.
        if options.max_new_tokens > max(longest, RewriteOptions().max_new_tokens):
            raise BadRequestError(f"max_new_tokens is over this deployment's {longest}.", "max_new_tokens")
        if (options.min_new_tokens or 0) > (most := min(options.max_new_tokens, longest)):
            raise BadRequestError(
                f"min_new_tokens is over the {most} that the reply may have.", "min_new_tokens"
            )
        return options.model_copy(update={"max_new_tokens": most})

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/rewrite")
        async def rewrite(request: RewriteRequest) -> Rewritten:
            """What the model makes of a text."""
            options = self._checked(self.options(RewriteOptions, request))
            counter, longest = self.rewriter.counter, self.spec.config.max_total_tokens
            [(_, tokens, is_whole)] = await counter.count_up_to([request.text], longest, "text")
            if tokens > longest:
                count = tokens if is_whole else f"over {longest}"
                raise ContextLengthError(f"text has {count} tokens", longest, "text")
            # A seed applies to a whole batch, so a seeded request runs alone.
            kind = options.model_dump_json() if options.seed is None else object()
            size = (tokens + REPLY_SIZE) * self.rewriter.beams(options)
            [text] = await self.run_texts([BatchItem((request.text, options), size, kind)], tokens)
            request_usage().count(generated=sum(await counter.count([text], "text")))
            return Rewritten(text=text)

    def compute(self, items: list[Rewriting], checkpoint: CancelCheck) -> list[str]:
        texts, options = [text for text, _ in items], items[0][1]
        # A subclass's own `compute` may change the results, and may not be reentrant.
        if type(self).compute is not TextRewriter.compute:
            return self.rewriter.rewrite(texts, options, checkpoint)
        return self.rewriter.rewrite(
            texts, options, checkpoint, self.queue.deliver_early, self.queue.preemption()
        )
