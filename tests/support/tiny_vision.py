"""Real image-text architectures and their processors, with small random weights."""

import base64
import random
from io import BytesIO

import torch
import transformers as hf
from PIL import Image

from tests.support import tiny_models

TEXT = tiny_models.SHAPE | {"max_position_embeddings": 4096, "pad_token_id": None}
CLIP = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
CLIP |= {"image_size": 32, "patch_size": 4}
ROPE = {"rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 3, 3]}}
QWEN_EYE = {"depth": 2, "hidden_size": 32, "intermediate_size": 32, "num_heads": 2, "patch_size": 4}
QWEN_MARKS = {
    "image_token": "<|image_pad|>",
    "vision_start_token": "<|vision_start|>",
    "vision_end_token": "<|vision_end|>",
}
GEMMA_MARKS = {"image_token": "<soft>", "boi_token": "<boi>", "eoi_token": "<eoi>"}
TILES = [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]


def _tokenizer(marks, others=()):
    tokenizer = tiny_models.tokenizer(None, special=[*marks.values(), *others])
    tokenizer._set_model_specific_special_tokens(marks)
    tokenizer.pad_token = "</s>"
    return tokenizer, {f"{name}_id": tokenizer.convert_tokens_to_ids(mark) for name, mark in marks.items()}


def _template(mark):
    part = f"{{{{ '{mark}' if part.type == 'image' else part.text }}}}"
    parts = f"{{% for part in message.content %}}{part}{{% endfor %}}"
    return (
        f"<s>{{% for message in messages %}}{{{{ message.role }}}}: {parts}<|turn|>{{% endfor %}}assistant:"
    )


def _idefics3():
    tokenizer, ids = _tokenizer({"image_token": "<image>"}, TILES)
    pictures = hf.Idefics3ImageProcessorPil(size={"longest_edge": 64}, max_image_size={"longest_edge": 32})
    processor = hf.Idefics3Processor(
        pictures, tokenizer, image_seq_len=16, chat_template=_template("<image>")
    )
    return processor, {
        "text_config": TEXT,
        "vision_config": CLIP,
        "scale_factor": 2,
        "pad_token_id": None,
        **ids,
    }


def _llava():
    tokenizer, ids = _tokenizer({"image_token": "<image>"})
    pictures = hf.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)
    processor = hf.LlavaProcessor(
        pictures, tokenizer, 4, "default", _template("<image>"), num_additional_image_tokens=1
    )
    return processor, {"text_config": TEXT, "vision_config": CLIP, **ids}


def _qwen(kind, **eye):
    tokenizer, ids = _tokenizer(QWEN_MARKS)
    pictures = hf.Qwen2VLImageProcessorPil(patch_size=4, size={"shortest_edge": 64, "longest_edge": 9000})
    # Its part for videos would need torchvision.
    kind = type(
        kind.__name__, (kind,), {"get_attributes": classmethod(lambda _: ["image_processor", "tokenizer"])}
    )
    processor = kind(
        pictures, tokenizer, chat_template=_template("<|vision_start|><|image_pad|><|vision_end|>")
    )
    return processor, {"text_config": TEXT | ROPE, "vision_config": QWEN_EYE | eye, **ids}


def _gemma3():
    tokenizer, ids = _tokenizer(GEMMA_MARKS)
    pictures = hf.Gemma3ImageProcessorPil(size={"height": 32, "width": 32})
    processor = hf.Gemma3Processor(pictures, tokenizer, _template("<boi>"), image_seq_length=16)
    return processor, {
        "text_config": TEXT | {"sliding_window": 24},
        "vision_config": CLIP,
        "mm_tokens_per_image": 16,
        **ids,
    }


def _qwen3_5():
    processor, config = _qwen(hf.Qwen3VLProcessor, out_hidden_size=64, num_position_embeddings=16)
    rope = ROPE["rope_parameters"] | {"mrope_section": [1, 1, 0], "partial_rotary_factor": 0.25}
    return processor, config | {
        "text_config": TEXT | tiny_models.FAMILIES["qwen3_5_text"] | {"rope_parameters": rope}
    }


FAMILIES = {
    "idefics3": _idefics3,
    "llava": _llava,
    "qwen2_vl": lambda: _qwen(hf.Qwen2VLProcessor, embed_dim=32, hidden_size=64),
    "qwen2_5_vl": lambda: _qwen(
        hf.Qwen2_5_VLProcessor, out_hidden_size=64, window_size=16, fullatt_block_indexes=[1]
    ),
    "qwen3_vl": lambda: _qwen(
        hf.Qwen3VLProcessor, out_hidden_size=64, num_position_embeddings=16, deepstack_visual_indexes=[0]
    ),
    "gemma3": _gemma3,
    "qwen3_5": _qwen3_5,
}


def save(family, folder):
    """Returns the processor."""
    processor, config = FAMILIES[family]()
    config["text_config"] = config["text_config"] | {
        "vocab_size": len(processor.tokenizer),
        "bos_token_id": None,
        "eos_token_id": tiny_models.TURN,
    }
    torch.manual_seed(0)
    model = hf.AutoModelForImageTextToText.from_config(hf.AutoConfig.for_model(family, **config))
    for weight in model.parameters():
        if weight.dim() > 1:
            torch.nn.init.normal_(weight, std=0.2)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return processor


def noise(seed, size=(64, 40)):
    return Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))


def encoded(picture, kind="PNG", **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def data_url(content):
    return f"data:image/png;base64,{base64.b64encode(content).decode()}"


def message(*parts):
    """Each part is text, an image or a URL in a list."""

    def part(one):
        if isinstance(one, str):
            return {"type": "text", "text": one}
        return {
            "type": "image_url",
            "image_url": {"url": one[0] if isinstance(one, list) else data_url(encoded(one))},
        }

    return {"role": "user", "content": list(map(part, parts))}


def expected(model, processor, parts, count):
    """The reference: the prompt, the greedy reply and its log probabilities, by plain transformers."""
    content = [
        {"type": "text", "text": one} if isinstance(one, str) else {"type": "image", "image": one}
        for one in parts
    ]
    inputs = processor.apply_chat_template(
        [{"role": "user", "content": content}],
        add_generation_prompt=True,
        tokenize=True,
        return_dict=True,
        return_tensors="pt",
    )
    output = model.generate(
        **inputs, max_new_tokens=count, do_sample=False, output_logits=True, return_dict_in_generate=True
    )
    logprobs = torch.cat(output.logits).log_softmax(-1).amax(-1).tolist()
    return inputs["input_ids"][0].tolist(), output.sequences[0, -count:].tolist(), logprobs
