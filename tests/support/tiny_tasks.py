"""Real pipelines and models of the other tasks, with small random weights."""

import copy
import json
from string import ascii_lowercase

import diffusers as df
import sentencepiece
import torch
import transformers as hf
from safetensors.torch import load_file, save_file
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from tests.support import tiny_models

TOKENS = {
    "vocab_size": tiny_models.VOCABULARY,
    "bos_token_id": tiny_models.START,
    "eos_token_id": tiny_models.END,
}
TOKENS["pad_token_id"] = tiny_models.END
T5 = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 4, **TOKENS}
CHATML = (
    "{% for message in messages if message.role in ('system', 'user', 'assistant') %}"
    "<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
)
LAYERS = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}


def edit_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def edit_weights(folder, part, change=lambda _name, _weight: {}):
    """Replaces each weight that has `part` in its name by what `change` returns, by default nothing."""
    [file] = folder.glob("*.safetensors")
    weights = {name: one.clone() for name, one in load_file(file).items()}
    chosen = [name for name in weights if part in name]
    assert chosen
    for name in chosen:
        weights |= change(name, weights.pop(name))
    save_file(weights, file, {"format": "pt"})


def _tokenizer(longest=77):
    tokenizer = tiny_models.tokenizer(None)
    tokenizer.pad_token, tokenizer.model_max_length = "</s>", longest
    return tokenizer


def _vae(**options):
    blocks = {"down_block_types": ["DownEncoderBlock2D"] * 4, "up_block_types": ["UpDecoderBlock2D"] * 4}
    return df.AutoencoderKL(
        **blocks, block_out_channels=[4] * 4, norm_num_groups=2, sample_size=256, **options
    )


def _clip():
    return hf.CLIPTextModel(hf.CLIPTextConfig(**LAYERS, **TOKENS))


def _unet():
    unet = df.UNet2DConditionModel(
        block_out_channels=(8, 8),
        layers_per_block=1,
        sample_size=64,
        down_block_types=("DownBlock2D", "DownBlock2D"),
        up_block_types=("UpBlock2D", "UpBlock2D"),
        cross_attention_dim=32,
        attention_head_dim=2,
        norm_num_groups=2,
    )
    scheduler = df.DDIMScheduler(steps_offset=1, clip_sample=False)
    return df.StableDiffusionPipeline(
        _vae(), _clip(), _tokenizer(), unet, scheduler, None, None, requires_safety_checker=False
    )


def _flux():
    sizes = {
        "attention_head_dim": 16,
        "num_attention_heads": 2,
        "joint_attention_dim": 32,
        "pooled_projection_dim": 32,
    }
    transformer = df.FluxTransformer2DModel(
        in_channels=16,
        num_layers=1,
        num_single_layers=1,
        axes_dims_rope=[4, 4, 8],
        guidance_embeds=True,
        **sizes,
    )
    encoders = _clip(), _tokenizer(), hf.T5EncoderModel(hf.T5Config(**T5)), _tokenizer(512)
    return df.FluxPipeline(
        df.FlowMatchEulerDiscreteScheduler(), _vae(shift_factor=0.1), *encoders, transformer
    )


def save_pipeline(family, folder, **options):
    torch.manual_seed(0)
    {"unet": _unet, "transformer": _flux}[family]().save_pretrained(folder, **options)
    return folder


def save_depth(folder, **changes):
    torch.manual_seed(0)
    backbone = hf.Dinov2Config(
        **LAYERS, image_size=56, patch_size=14, out_indices=[1, 2], reshape_hidden_states=False
    )
    sizes = {
        "reassemble_hidden_size": 32,
        "neck_hidden_sizes": [8, 8],
        "fusion_hidden_size": 8,
        "reassemble_factors": [2, 1],
    }
    model = hf.DepthAnythingForDepthEstimation(
        hf.DepthAnythingConfig(backbone_config=backbone, initializer_range=0.3, **sizes, **changes)
    )
    # Keeps the last ReLU from flattening everything.
    model.head.conv3.weight.data.abs_().mul_(1e-3)
    model.save_pretrained(folder)
    hf.DPTImageProcessorPil(
        size={"height": 56, "width": 56}, keep_aspect_ratio=True, ensure_multiple_of=14
    ).save_pretrained(folder)
    return folder


def save_rewriter(folder):
    torch.manual_seed(0)
    config = hf.T5Config(**T5, decoder_start_token_id=tiny_models.START, initializer_factor=3.0)
    hf.T5ForConditionalGeneration(config).save_pretrained(folder)
    _tokenizer(512).save_pretrained(folder)
    return folder


def save_llm(folder, family="qwen3", kind=hf.AutoModelForCausalLM, template=CHATML, **changes):
    """A decoder whose tokenizer has ChatML's markers, and the words that rerankers answer with."""
    torch.manual_seed(0)
    tokenizer = tiny_models.tokenizer(template, ["yes", "no", "Yes"], ["<|im_start|>", "<|im_end|>"])
    tokenizer.pad_token = "<|broken|>"
    tokens = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    config = hf.AutoConfig.for_model(family, **tiny_models.FAMILIES.get(family, tiny_models.SHAPE))
    config.update(tokens | {"bos_token_id": None, "eos_token_id": None} | changes)
    kind.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def save_bert(folder, kind=hf.BertModel, **changes):
    torch.manual_seed(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ascii_lowercase, *":.?"]
    words += [f"##{letter}" for letter in ascii_lowercase]
    kind(hf.BertConfig(vocab_size=len(words), initializer_range=0.2, **LAYERS, **changes)).save_pretrained(
        folder
    )
    hf.BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    return folder


def save_sentence_model(folder, *layers, **options):
    SentenceTransformer(modules=list(layers), **options).save(str(folder), create_model_card=False)
    return folder


def save_embedder(folder, pooling="mean", **options):
    """A BERT in sentence-transformers' layout."""
    bert = modules.Transformer(str(save_bert(folder)))
    # Its weights are mapped from the file that is about to be written again.
    bert.model = copy.deepcopy(bert.model)
    return save_sentence_model(folder, bert, modules.Pooling(32, pooling), modules.Normalize(), **options)


def save_marian(folder, texts):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_prefix=folder / "both", model_type="char", minloglevel=2
    )
    pieces = [line.split("\t")[0] for line in (folder / "both.vocab").read_text().splitlines()] + ["<pad>"]
    (folder / "pieces.json").write_text(json.dumps({piece: number for number, piece in enumerate(pieces)}))
    tokenizer = hf.MarianTokenizer(
        *(str(folder / name) for name in ("both.model", "both.model", "pieces.json"))
    )
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in [("layers", 1), ("ffn_dim", 32)]
    }
    ends = dict.fromkeys(("pad_token_id", "decoder_start_token_id"), len(pieces) - 1) | {
        "eos_token_id": 2,
        "forced_eos_token_id": 2,
    }
    torch.manual_seed(0)
    config = hf.MarianConfig(
        vocab_size=len(pieces), d_model=32, max_position_embeddings=128, init_std=1.0, **sizes, **ends
    )
    for part in (tokenizer, hf.MarianMTModel(config)):
        part.save_pretrained(folder / "model")
    return folder / "model"
