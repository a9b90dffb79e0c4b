"""A CPU pod's estimated memory, beside the server's peak under full load."""

import argparse
import random
from concurrent.futures import ThreadPoolExecutor

from benchmarks import servers
from benchmarks.workloads import TOKEN_IDS
from hack.hub import fetch
from modelyard.quantities import MIB, parse_size
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_common import sizing
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.store.folder import Folder

MODELS = (
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "openai-community/gpt2",
)
CLIENTS = 72


def _completions(config: Config) -> list[tuple[str, Json]]:
    """More requests than run at once, more tokens than the cache holds, and two of the greatest length."""
    own = 5 * sizing.cache_tokens(config, "cpu") // 4 // CLIENTS
    lengths = [config.max_total_tokens - 32] * 2 + [own] * CLIENTS
    options = {"max_tokens": 32, "ignore_eos": True, "logprobs": 5, "top_p": 0.9}
    return [
        ("/v1/completions", {"prompt": random.choices(TOKEN_IDS, k=length), "echo": number == 0, **options})
        for number, length in enumerate(lengths)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=MODELS, help="text models")
    print("model | estimate, MiB | peak, MiB")
    for repo in parser.parse_args().models:
        facts, _ = inspect(Folder(folder := fetch(repo)), None)
        # The estimate allows for a CPU that cannot compute in 16 bits.
        config = sizing.effective_config(facts, Config(dtype="float32"))
        with servers.modelyard(folder, config) as server, ThreadPoolExecutor(CLIENTS + 2) as pool:
            list(pool.map(server.post, *zip(*_completions(config), strict=True)))
            estimate = parse_size(sizing.estimate(facts, config, "cpu").memory) // MIB
            print(repo, estimate, server.peak_mebibytes(), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
