"""A model's generation_config.json, as far as an engine reads it."""

from pathlib import Path

from transformers import GenerationConfig


def read_generation_config(folder: str) -> GenerationConfig | None:
    return (
        GenerationConfig.from_pretrained(folder) if Path(folder, "generation_config.json").is_file() else None
    )
