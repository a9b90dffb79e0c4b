"""What Modelyard costs in front of vLLM.

python -m benchmarks.relay stand-in   tokens a second on one core, with an engine that costs nothing
python -m benchmarks.relay vllm       beside a bare `vllm serve` with the same options
"""

import argparse
import asyncio
import os
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import aiohttp

from benchmarks import servers
from benchmarks.servers import Server
from benchmarks.throughput import report, run_rounds
from hack.hub import fetch
from hack.processes import eventually, free_port, running
from modelyard.resources.settings import Config
from modelyard.tasks import Task
from modelyard_common.launch import VLLM_PYTHON_VARIABLE, ServingSpec

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STREAMS, TOKENS, TARGET = 256, 300, 10_000
CHAT = {
    "messages": [{"role": "user", "content": "Hi"}],
    "max_tokens": TOKENS,
    "stream": True,
    "model": "model",
}
ROUTES = {
    "/v1/chat/completions": CHAT,
    "/v1/completions": {"prompt": "Hi", "max_tokens": TOKENS, "stream": True, "model": "model"},
    "/v1/messages": CHAT,
    "/v1/responses": {"input": "Hi", "max_output_tokens": TOKENS, "stream": True, "model": "model"},
}


def _cpu_seconds(pid: int | None) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def _stream_all(url: str, route: str) -> None:
    async def one(http: aiohttp.ClientSession) -> None:
        async with http.post(route, json=ROUTES[route], raise_for_status=True) as response:
            if (records := (await response.read()).count(b"data: {")) < TOKENS:
                raise RuntimeError(f"{route} gave {records} records for {TOKENS} tokens")

    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
        await asyncio.gather(*(one(http) for _ in range(STREAMS)))


@contextmanager
def _with_stand_in(folder: Path, tokens_per_second: int) -> Iterator[Server]:
    """The server has the first core, and the stand-in and the clients have the others."""
    first, *others = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, others)
    with TemporaryDirectory() as scratch:
        program = Path(__file__).with_name("vllm_stand_in.py")
        command = shlex.join([sys.executable, str(program), str(tokens_per_second / STREAMS)])
        (python := Path(scratch, "python")).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        python.chmod(0o755)
        os.environ[VLLM_PYTHON_VARIABLE] = str(python)
        config = Config(engine="vllm", vllm_args=[f"--max-num-seqs={STREAMS}"])
        with servers.modelyard(folder, config) as server:
            for thread in Path(f"/proc/{server.pid}/task").iterdir():
                os.sched_setaffinity(int(thread.name), [first])
            yield server
    os.sched_setaffinity(0, [first, *others])


def stand_in(folder: Path, rounds: int) -> None:
    print(f"{STREAMS} streams of {TOKENS} tokens. Medians of {rounds} rounds.\n")
    print("| offered, tokens/s | route | carried, tokens/s | CPU µs a token |\n|---|---|---|---|")
    for offered in (round(1.2 * TARGET), 100 * TARGET):
        with _with_stand_in(folder, offered) as server:
            for route in ROUTES:
                rates, costs = [], []
                for _ in range(rounds):
                    began, used = time.perf_counter(), _cpu_seconds(server.pid)
                    asyncio.run(_stream_all(server.url, route))
                    rates.append(STREAMS * TOKENS / (time.perf_counter() - began))
                    costs.append((_cpu_seconds(server.pid) - used) / STREAMS / TOKENS * 1e6)
                print(f"| {offered:,} | {route} | {median(rates):,.0f} | {median(costs):.0f} |", flush=True)


def beside_vllm(folder: Path, rounds: int) -> None:
    from modelyard_serving.engines.vllm.options import ServedModel, options
    from modelyard_serving.engines.vllm.process import MODULE, environment, vllm_python
    from modelyard_serving.engines.vllm.ranks import Ranks

    config, port = Config(engine="vllm"), free_port()
    spec = ServingSpec(
        model="model", task=Task.TEXT2TEXT, folder=str(folder), accelerator="cpu", config=config
    )
    command = [vllm_python(), "-m", MODULE, "serve", *options(ServedModel.of(spec)), "--host=127.0.0.1"]
    bare, variables = Server(f"http://127.0.0.1:{port}"), environment(Ranks().variables())
    with (
        servers.modelyard(folder, config) as ours,
        TemporaryDirectory() as scratch,
        running([*command, f"--port={port}"], Path(scratch, "log"), **variables) as process,
        ExitStack() as stack,
    ):
        # If it were only killed, its engine and workers would live on.
        stack.callback(process.wait, 60)
        stack.callback(process.terminate)
        eventually(lambda: servers.answers(f"{bare.url}/health"), 900)
        measured = {"Modelyard on vLLM": Server(ours.url), "bare vLLM": bare}
        report(measured, run_rounds(measured, rounds), ["bare vLLM"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", choices=["stand-in", "vllm"])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    (stand_in if arguments.engine == "stand-in" else beside_vllm)(fetch(MODEL), arguments.rounds)


if __name__ == "__main__":
    main()
