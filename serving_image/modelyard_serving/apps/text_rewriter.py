"""Translating, summarising and rewriting with an encoder-decoder model."""

from fastapi import APIRouter

from modelyard.resources.schema import Json
from modelyard.tasks import Task
from modelyard.wire.rewrite import RewriteOptions, RewriteRequest, Rewritten
from modelyard_serving.admission.batch_queue import BatchItem, CancelCheck
from modelyard_serving.admission.callers import request_usage
from modelyard_serving.apps.queued import QueuedApp
from modelyard_serving.errors import BadRequestError

Rewriting = tuple[str, RewriteOptions]
# Added to each text's size in a batch, for the reply's KV cache and logits.
REPLY_SIZE = 96
# Some clients always send this max_new_tokens, so up to this value it is lowered instead of refused.
ALWAYS_TAKEN = 512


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
        return {"text_tokens": self.rewriter.longest}

    def _checked(self, options: RewriteOptions) -> RewriteOptions:
        longest = self.spec.config.max_total_tokens
        wanted = options.max_new_tokens or max(self.rewriter.reply_tokens, options.min_new_tokens or 0)
        if (options.max_new_tokens or 0) > max(longest, ALWAYS_TAKEN):
            raise BadRequestError(f"max_new_tokens is over this deployment's {longest}.", "max_new_tokens")
        if (options.min_new_tokens or 0) > (most := min(wanted, longest)):
            raise BadRequestError(
                f"min_new_tokens is over the {most} that the reply may have.", "min_new_tokens"
            )
        self.rewriter.languages.check(options)
        return options.model_copy(update={"max_new_tokens": most})

    def add_routes(self, router: APIRouter) -> None:
        @router.post("/rewrite")
        async def rewrite(request: RewriteRequest) -> Rewritten:
            """What the model makes of a text."""
            options, rewriter = self._checked(self.options(RewriteOptions, request)), self.rewriter
            limit = rewriter.counter.limit(rewriter.longest, options)
            [((text,), tokens)] = await rewriter.counter.fit(
                {"text": (request.text,)}, limit, "text", rewriter.frame
            )
            # A seed applies to a whole batch, so a seeded request runs alone.
            kind = options.model_dump_json() if options.seed is None else object()
            size = (tokens + REPLY_SIZE) * rewriter.beams(options)
            [reply] = await self.queue.run([BatchItem((text, options), size, kind)], tokens)
            request_usage().count(generated=await rewriter.counter.count(reply))
            return Rewritten(text=reply, finish_reason=getattr(reply, "finish_reason", None))

    def compute(self, items: list[Rewriting], checkpoint: CancelCheck) -> list[str]:
        texts, options = [text for text, _ in items], items[0][1]
        # A subclass's own `compute` may change the results, and may not be reentrant.
        if type(self).compute is not TextRewriter.compute:
            return self.rewriter.rewrite(texts, options, checkpoint)
        return self.rewriter.rewrite(
            texts, options, checkpoint, self.queue.deliver_early, self.queue.yielding_to_smaller()
        )
