"""POST /tokenize and /detokenize."""

import asyncio

from modelyard.wire.tokens import Detokenized, DetokenizeRequest, Tokenized, TokenizeRequest
from modelyard_serving.text.model import TextModel


async def tokenize(model: TextModel, request: TokenizeRequest) -> Tokenized:
    if request.prompt is None:
        chat = await model.prompts.render(request, await model.adapter_named(request.model))
        tokens = await model.prompts.with_image_tokens(chat)
    else:
        [tokens] = await model.tokenizer.encode(
            [request.prompt], "prompt", special=request.add_special_tokens
        )
    return Tokenized(tokens=tokens, count=len(tokens), max_model_len=model.engine.max_total_tokens)


async def detokenize(model: TextModel, request: DetokenizeRequest) -> Detokenized:
    model.check_tokens(
        (token for token in request.tokens if token not in model.tokenizer.special_tokens), "tokens"
    )
    return Detokenized(prompt=await asyncio.to_thread(model.tokenizer.decode, request.tokens))
