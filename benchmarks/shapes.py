"""Saves a model with a published one's sizes, random weights and SmolLM2's tokenizer, to measure speed."""

import argparse
import json
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from hack.hub import fetch
from modelyard.resources.schema import Json

SHAPES: dict[str, Json] = {
    "Qwen3.5-0.8B": {
        "model_type": "qwen3_5_text",
        "vocab_size": 248320,
        "hidden_size": 1024,
        "intermediate_size": 3584,
        "num_hidden_layers": 24,
        "num_attention_heads": 8,
        "num_key_value_heads": 2,
        "linear_num_key_heads": 16,
        "linear_num_value_heads": 16,
        "rope_parameters": {"rope_theta": 1e7, "partial_rotary_factor": 0.25, "mrope_section": [11, 11, 10]},
    },
    "gemma-3-1b": {
        "model_type": "gemma3_text",
        "vocab_size": 262144,
        "hidden_size": 1152,
        "intermediate_size": 6912,
        "num_hidden_layers": 26,
        "num_attention_heads": 4,
        "num_key_value_heads": 1,
        "sliding_window": 512,
    },
}
SHARED: Json = {
    "head_dim": 256,
    "tie_word_embeddings": True,
    "max_position_embeddings": 32768,
    "eos_token_id": 2,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(fetch("HuggingFaceTB/SmolLM2-135M-Instruct"))
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(**SHAPES[arguments.shape] | SHARED))
    model.bfloat16().save_pretrained(arguments.folder)
    tokenizer.save_pretrained(arguments.folder)
    # Words fill the vocabulary, since a converter may drop the rows of tokens that the tokenizer lacks.
    document = json.loads((file := arguments.folder / "tokenizer.json").read_text())
    document["model"]["vocab"] |= {f"w{one}": one for one in range(len(tokenizer), model.config.vocab_size)}
    file.write_text(json.dumps(document))


if __name__ == "__main__":
    main()
