"""In float32, replies to images equal plain transformers'."""

import asyncio
import threading

import pytest
from pytest import approx  # noqa: PT013
from transformers import AutoModelForImageTextToText

from modelyard.wire.messages import Conversation
from modelyard_serving.media.images import ImageFile
from modelyard_serving.text.chat.attachments import part_param
from modelyard_serving.text.chat.template import ChatTemplate
from tests.support import gpus, tiny_models, tiny_vision
from tests.support.engines import asking, load_whole, outputs_of
from tests.support.tiny_vision import noise

COUNT = 12
# The first two have the same tokens. The third has an image where one step ends and the next begins.
QUESTIONS = [
    ["Look: ", noise(1), "What is it?"],
    ["Look: ", noise(2), "What is it?"],
    ["x" * 235, noise(3, (48, 72)), " and ", noise(1), noise(1), "?"],
    ["No picture."],
]


@pytest.fixture(scope="module", params=dict.fromkeys([*tiny_vision.FAMILIES, *tiny_models.checked("vision")]))
def case(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    processor = tiny_vision.save(request.param, folder)
    model = tiny_models.reference(folder, kind=AutoModelForImageTextToText)
    return folder, processor, [tiny_vision.expected(model, processor, parts, COUNT) for parts in QUESTIONS]


def prepared(loaded, processor, parts, adapter=None):
    template = ChatTemplate(processor.tokenizer, loaded.vision_encoder.chat_template, enable_thinking=True)
    images = [part_param(0, index) for index in range(len(parts))]
    tokens = template.render(Conversation(messages=[tiny_vision.message(*parts)]), images=images).tokens
    if files := [ImageFile(tiny_vision.encoded(one), "") for one in parts if not isinstance(one, str)]:
        prompt = asyncio.run(loaded.vision_encoder.encode(tokens, files, adapter))
        return asking(prompt.tokens, COUNT, images=prompt.images, top_logprobs=0, adapter=adapter)
    return asking(tokens, COUNT, top_logprobs=0)


def check(loaded, sequences, expected, steps_between=0):
    results = outputs_of(loaded.core, sequences, steps_between)
    for sequence, outputs, (prompt, tokens, logprobs) in zip(sequences, results, expected, strict=True):
        assert sequence.request.prompt == prompt
        assert [output.token for output in outputs] == tokens
        assert [output.score.logprob for output in outputs] == approx(logprobs, abs=1e-3)


def test_in_a_busy_batch_and_then_alone_from_the_cache(case):
    folder, processor, expected = case
    loaded, batched = load_whole(folder), not folder.name.startswith(("gemma3", "qwen3_5"))
    assert gpus.HAS_GPU or batched or loaded.core._batch.runner.model.fused_layers
    assert (loaded.core.describe()["batching"], loaded.description["pictures"]) == (
        "continuous",
        "continuous" if batched else "serial",
    )
    assert expected[0][0] == expected[1][0]
    assert expected[0][2] != approx(expected[1][2], abs=0.01)
    for steps_between in (0, 1000):
        sequences = [prepared(loaded, processor, parts) for parts in QUESTIONS[::-1]]
        check(loaded, sequences, expected[::-1], steps_between)
    assert (sequences[1].cached_tokens > 256) == batched


def test_beside_a_prompt_that_has_an_images_token_and_no_image(case):
    folder, processor, expected = case
    loaded = load_whole(folder)
    stray = asking([processor.tokenizer.convert_tokens_to_ids(processor.tokenizer.image_token)] * 3, 2)
    reply, others = outputs_of(loaded.core, [prepared(loaded, processor, QUESTIONS[0]), stray])
    assert ([output.token for output in reply], len(others), stray.retry_alone) == (expected[0][1], 2, False)


@pytest.mark.parametrize("family", ["idefics3", "gemma3"])
def test_an_adapter_also_changes_the_image_encoder(family, tmp_path):
    processor = tiny_vision.save(family, folder := tmp_path / "model")
    model = tiny_models.reference(folder, kind=AutoModelForImageTextToText)
    plain = tiny_vision.expected(model, processor, QUESTIONS[0], COUNT)
    adapter = tiny_models.save_adapter(model, tmp_path / "adapter", target_modules=["q_proj", "v_proj"])
    adapted = tiny_vision.expected(
        tiny_models.reference(folder, adapter, AutoModelForImageTextToText), processor, QUESTIONS[0], COUNT
    )
    loaded = load_whole(folder, adapters={"eye": adapter})
    check(
        loaded, [prepared(loaded, processor, QUESTIONS[0], name) for name in (None, "eye")], [plain, adapted]
    )


def test_with_a_processor_that_does_not_load_it_still_reads_text(tmp_path):
    tiny_vision.save("llava", tmp_path)
    (tmp_path / "processor_config.json").write_text("{")
    loaded = load_whole(tmp_path)
    assert (loaded.vision_encoder, loaded.description["pictures"][:7]) == (None, "failed:")


def test_the_engine_goes_on_beside_the_encoder_which_stops_when_its_client_leaves(tmp_path):
    processor = tiny_vision.save("idefics3", tmp_path)
    loaded, entered, left, layers = load_whole(tmp_path), threading.Event(), threading.Event(), []

    def note(*_):
        layers.append(entered.set() or left.wait(10))

    for layer in loaded.core.runner.model.module.get_encoder("image").encoder.layers:
        layer.register_forward_hook(note)
    tokens, files = [processor.image_token_id], [ImageFile(tiny_vision.encoded(noise(1)), "")]

    async def leave():
        encoding = asyncio.create_task(loaded.vision_encoder.encode(tokens, files, None))
        await asyncio.to_thread(entered.wait, 10)
        assert len(outputs_of(loaded.core, [asking([1], 3)])[0]) == 3
        encoding.cancel()
        await asyncio.wait([encoding])
        left.set()
        return await loaded.vision_encoder.expand(tokens, files)

    assert len(asyncio.run(leave())) > 16
    assert layers == [True]
