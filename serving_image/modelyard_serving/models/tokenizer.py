"""Loads a repo's tokenizer so that it writes what the repo's files declare."""

from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from modelyard.errors import ModelError
from modelyard.resources.reasons import Reason
from modelyard_serving.store.files import read_json
from modelyard_serving.store.folder import Folder
from modelyard_serving.store.tokenizer_files import SETTINGS

# At the time their models were trained, these tokenizer classes honoured add_bos_token: false.
OBEY_FALSE = ("Llama", "CodeLlama", "Gemma", "GPTNeoX", "Cohere")


def _added_tokens(tokenizer: Any) -> dict[str, bool]:
    ids, plain = tokenizer.encode("a"), tokenizer.encode("a", add_special_tokens=False)
    added = len(ids) > len(plain)
    return {
        "add_bos_token": added and ids[0] == tokenizer.bos_token_id,
        "add_eos_token": added and ids[-1] == tokenizer.eos_token_id,
    }


def follow_special_tokens(tokenizer: Any, folder: Path) -> None:
    """Applies add_bos_token and add_eos_token, which transformers drops beside a tokenizer.json."""
    settings = read_json(Folder(folder), SETTINGS) if (folder / SETTINGS).is_file() else {}
    obeys_false = str(settings.get("tokenizer_class")).startswith(OBEY_FALSE)
    actual = _added_tokens(tokenizer)
    wanted = dict(actual)
    for name, token in [("add_bos_token", tokenizer.bos_token), ("add_eos_token", tokenizer.eos_token)]:
        if token is not None and (
            settings.get(name) is True or (settings.get(name) is False and obeys_false)
        ):
            wanted[name] = settings[name]
    if wanted == actual:
        return
    other_tokens = tokenizer.num_special_tokens_to_add() - sum(actual.values())
    for name, adds in wanted.items():
        setattr(tokenizer, name, adds)
    if other_tokens or _added_tokens(tokenizer) != wanted:
        message = f"{SETTINGS} sets add_bos_token or add_eos_token, and the tokenizer cannot follow that."
        raise ModelError(Reason.UNSUPPORTED_MODEL, message)


def check_vocabulary(tokenizer: Any) -> None:
    """Refuses an empty vocabulary, which transformers builds from another kind of tokenizer's files."""
    if len(tokenizer) <= len({*tokenizer.all_special_ids, *tokenizer.added_tokens_decoder}) + 1:
        names = ", ".join(tokenizer.vocab_files_names.values())
        message = (
            f"The tokenizer has no vocabulary. Of {names}, the files that it needs are missing or empty."
        )
        raise ModelError(Reason.UNSUPPORTED_MODEL, message)


def load_tokenizer(folder: str, trusted: bool) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=trusted)
    check_vocabulary(tokenizer)
    follow_special_tokens(tokenizer, Path(folder))
    return tokenizer


def longest_input(model: Any, *limits: float | None) -> int:
    """The smallest of the `limits` and the model's number of positions."""
    # RoBERTa and similar models number their positions from after the padding token's id.
    padding = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", None)
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 0
    positions -= 0 if padding is None else padding + 1
    return int(min(one for one in (positions, *limits) if one and one > 0))
