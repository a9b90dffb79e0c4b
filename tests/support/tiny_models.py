"""Real architectures with small random weights, so that tests need no download."""

import torch
import yaml
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from tests.support.machine import ROOT

SPECIAL = ["<s>", "</s>", "<|turn|>", "<|broken|>"]
START, END, TURN, BROKEN = range(256, 260)
VOCABULARY = 260
TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}"
    "{% if message.role == 'system' and not loop.first %}"
    "{{ raise_exception('system must come first') }}{% endif %}"
    "{{ message.role }}: {{ message.content }}<|turn|>{% endfor %}assistant:"
)
SHAPE = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "max_position_embeddings": 2**17,
    "tie_word_embeddings": False,
    # Large weights make each token depend on its context, so that a wrong cache shows.
    "initializer_range": 0.2,
}
FAMILIES = {
    # vLLM takes no smaller head.
    "llama": SHAPE | {"head_dim": 32},
    "qwen2": SHAPE,
    "qwen3": SHAPE,
    "qwen3_moe": SHAPE | {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32},
    "minimax_m2": SHAPE | {"num_local_experts": 4, "num_experts_per_tok": 2},
    "glm4_moe": SHAPE | {"n_routed_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32},
    "gemma2": SHAPE | {"sliding_window": 24, "attn_logit_softcapping": 5.0, "query_pre_attn_scalar": 8},
    "gemma3_text": SHAPE | {"sliding_window": 24, "layer_types": ["sliding_attention", "full_attention"]},
    "mistral": SHAPE | {"sliding_window": 24},
    "mixtral": SHAPE | {"num_local_experts": 4, "num_experts_per_tok": 2},
    "glm4": SHAPE,
    "phi3": SHAPE,
    "gpt_oss": SHAPE | {"sliding_window": 24, "num_local_experts": 4, "num_experts_per_tok": 2},
    "gpt2": {"n_embd": 64, "n_layer": 2, "n_head": 4, "n_positions": 1024, "initializer_range": 0.2},
    "mamba": {"hidden_size": 64, "num_hidden_layers": 2, "initializer_range": 0.2},
    "lfm2": SHAPE | {"layer_types": ["conv", "full_attention"]},
    "qwen3_5_text": SHAPE
    | {
        "layer_types": ["linear_attention", "full_attention"],
        "linear_key_head_dim": 16,
        "linear_value_head_dim": 16,
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 4,
    },
    "nemotron_h": {key: value for key, value in SHAPE.items() if key != "num_hidden_layers"}
    | {
        "hybrid_override_pattern": "M*-M",
        "mamba_num_heads": 8,
        "mamba_head_dim": 16,
        "ssm_state_size": 16,
        "n_groups": 2,
        "chunk_size": 32,
    },
    "granitemoehybrid": SHAPE
    | {
        "layer_types": ["linear_attention", "full_attention"],
        "mamba_n_heads": 8,
        "mamba_d_state": 16,
        "mamba_chunk_size": 32,
        "num_local_experts": 4,
        "shared_intermediate_size": 64,
    },
    "gemma4_text": SHAPE
    | {
        "sliding_window": 24,
        "layer_types": ["sliding_attention", "full_attention"],
        "global_head_dim": 32,
        "hidden_size_per_layer_input": 0,
    },
    "deepseek_v3": SHAPE
    | {
        "num_key_value_heads": 4,
        "kv_lora_rank": 32,
        "q_lora_rank": 32,
        "qk_nope_head_dim": 16,
        "qk_rope_head_dim": 16,
        "v_head_dim": 16,
        "first_k_dense_replace": 2,
    },
    # Its attention cannot be replaced, so it is not batched.
    "bloom": {"hidden_size": 64, "n_layer": 2, "n_head": 4, "initializer_range": 0.2},
}


def checked(kind=None):
    """The tiny models that docs/models.md promises, of one kind."""
    rows = yaml.safe_load((ROOT / "tests/families.yaml").read_text())
    return list(dict.fromkeys(row["tiny"] for row in rows if "tiny" in row and row.get("kind") == kind))


def tokenizer(template=TEMPLATE, words=(), special=()):
    """A token for each byte, so that most characters span several."""
    alphabet = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *words]
    backend = Tokenizer(models.BPE({letter: index for index, letter in enumerate(alphabet)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    backend.add_special_tokens([*SPECIAL, *special])
    backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", len(alphabet))])
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>", chat_template=template
    )


def save(family, folder, template=TEMPLATE, shard_size="1GB", **changes):
    torch.manual_seed(0)
    tokens = {"vocab_size": VOCABULARY, "bos_token_id": START, "eos_token_id": TURN, "pad_token_id": None}
    model = AutoModelForCausalLM.from_config(
        AutoConfig.for_model(family, **FAMILIES[family] | tokens | changes)
    )
    if family == "llama":
        # Reading this token makes the model's output NaN, and it is never chosen unless forced.
        model.get_input_embeddings().weight.data[BROKEN] = torch.nan
        model.get_output_embeddings().weight.data[BROKEN] = 0
    model.save_pretrained(folder, max_shard_size=shard_size)
    tokenizer(template).save_pretrained(folder)
    return folder


def save_adapter(model, folder, seed=0, std=0.1, **settings):
    """A LoRA that PEFT makes and saves, with random weights."""
    from peft import LoraConfig, get_peft_model

    torch.manual_seed(seed)
    adapted = get_peft_model(model, LoraConfig(**{"r": 4, "target_modules": "all-linear"} | settings))
    for name, weight in adapted.named_parameters():
        if "lora_" in name:
            torch.nn.init.normal_(weight, std=std)
    adapted.save_pretrained(folder)
    return folder


def reference(folder, adapter=None, kind=AutoModelForCausalLM):
    """Plain transformers in float32, and PEFT, with no end token."""
    model = kind.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
    model.generation_config.eos_token_id = None
    if adapter is None:
        return model
    from peft import PeftModel

    return PeftModel.from_pretrained(model, adapter)


@torch.no_grad()
def logprobs(model, tokens):
    """A row for each token but the first, and the figure of the token itself."""
    rows = model(torch.tensor([tokens])).logits[0, :-1].log_softmax(-1)
    return rows, rows[range(len(rows)), tokens[1:]].tolist()


@torch.no_grad()
def last_state(model, tokens):
    return model(torch.tensor([tokens]), output_hidden_states=True).hidden_states[-1][0, -1].tolist()


def greedy(folder, prompts, count, adapter=None):
    model, replies = reference(folder, adapter), []
    for prompt in prompts:
        ids = torch.tensor([prompt])
        output = model.generate(
            ids, attention_mask=torch.ones_like(ids), max_new_tokens=count, do_sample=False
        )
        replies.append(output[0, len(prompt) :].tolist())
    return replies
