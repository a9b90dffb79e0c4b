"""A real Llama whose weights make it recite: each token of a script leads to the next."""

import torch
from tokenizers import pre_tokenizers
from transformers import AutoConfig, AutoModelForCausalLM

from tests.support import tiny_models

SIZE = 384
BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)


def save(folder, scripts, special):
    """Returns each script's first token. A `logit_bias` of 20 for it starts the script."""
    pieces = [piece for script in scripts.values() for piece in script]
    assert len(set(pieces)) == len(pieces), "a token can lead to only one other"
    spelt = {piece: piece if piece in special else BYTES.pre_tokenize_str(piece)[0][0] for piece in pieces}
    tokenizer = tiny_models.tokenizer(
        None, [spelt[piece] for piece in pieces if piece not in special], special
    )
    shape = tiny_models.FAMILIES["llama"] | {"hidden_size": SIZE, "num_hidden_layers": 1}
    model = AutoModelForCausalLM.from_config(
        AutoConfig.for_model("llama", **shape, vocab_size=len(tokenizer), eos_token_id=tokenizer.eos_token_id)
    ).requires_grad_(False)
    for name, weight in model.named_parameters():
        weight.fill_("norm" in name)
    model.get_input_embeddings().weight.copy_(torch.eye(len(tokenizer), SIZE))
    starts = {}
    for name, script in scripts.items():
        tokens = tokenizer.convert_tokens_to_ids([spelt[piece] for piece in script])
        model.get_output_embeddings().weight[[*tokens[1:], tokenizer.eos_token_id], tokens] = 5
        starts[name] = tokens[0]
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return starts
