"""SmolLM2 and SmolVLM in float32, driven by the clients that people use."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import jsonschema
import openai
import pydantic
import pytest
from PIL import Image
from pytest import approx  # noqa: PT013
from transformers import AutoModelForImageTextToText, AutoProcessor

from hack.hub import fetch
from tests.support import tiny_models, tiny_vision
from tests.support.machine import SMOLVLM
from tests.support.schemas import SCHEMAS, record
from tests.support.server import local_manifest, run

pytestmark = [pytest.mark.model, pytest.mark.timeout(600)]
CHAT = "/v1/chat/completions"


def asking(question):
    return [{"role": "user", "content": question}]


class TestSmolLM:
    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, smollm, tmp_path_factory):
        scratch = tmp_path_factory.mktemp("smollm")
        with run(local_manifest(smollm, scratch, dtype="float32"), scratch) as server:
            yield server

    @pytest.mark.long
    def test_every_guided_reply_that_stops_fits_its_schema(self, server):
        def ask(schema):
            wanted = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
            options = {"response_format": wanted, "n": 10, "seed": 0, "max_tokens": 80}
            return server.post(CHAT, messages=asking("Make up an example, as JSON."), **options)["choices"]

        with ThreadPoolExecutor(6) as clients:
            answers = list(clients.map(ask, SCHEMAS))
        stopped = [[one for one in choices if one["finish_reason"] == "stop"] for choices in answers]
        for schema, choices in zip(SCHEMAS, stopped, strict=True):
            for choice in choices:
                jsonschema.validate(
                    json.loads(choice["message"]["content"]),
                    schema,
                    format_checker=jsonschema.FormatChecker(),
                )
        assert (sum(map(len, answers)), all(stopped)) == (200, True)
        assert sum(map(len, stopped)) >= 180

    def test_parse_and_the_stream_helper_give_an_object(self, server):
        class Capital(pydantic.BaseModel):
            capital: str
            continent: Literal["Asia", "Europe"]

        chat = server.openai.chat.completions
        options = {"model": "any", "messages": asking("What is the capital of France?"), "temperature": 0}
        with chat.stream(**options, response_format=Capital) as stream:
            streamed = stream.get_final_completion()
        for answer in (chat.parse(**options, response_format=Capital), streamed):
            assert answer.choices[0].message.parsed == Capital(capital="Paris", continent="Europe")

    @pytest.mark.parametrize("choice", ["required", {"type": "function", "function": {"name": "weather"}}])
    def test_a_forced_call_is_always_valid(self, server, choice):
        schemas = {
            "weather": record(city={"type": "string"}),
            "add": record(a={"type": "integer"}, b={"type": "integer"}),
        }
        tools = [
            {"type": "function", "function": {"name": name, "parameters": one}}
            for name, one in schemas.items()
        ]
        answer = server.openai.chat.completions.create(
            model="any",
            messages=asking("How is the weather in Paris?"),
            tools=tools,
            tool_choice=choice,
            n=8,
            seed=0,
            max_tokens=200,
        )
        # A small model may write a string or calls without end. Which seed does so differs by CPU.
        ended = [one for one in answer.choices if one.finish_reason != "length"]
        assert len(ended) >= 6
        assert all(one.finish_reason == "tool_calls" and one.message.tool_calls for one in ended)
        for call in (call.function for one in ended for call in one.message.tool_calls):
            jsonschema.validate(
                json.loads(call.arguments), schemas[call.name if choice == "required" else "weather"]
            )

    @pytest.mark.long
    def test_lm_eval_gets_the_scores_that_it_gets_from_transformers(self, server, smollm, tmp_path):
        facts = [
            ("capital of France", "Paris", "Rome"),
            ("colour of grass", "green", "a deep blue"),
            ("square of 12", "144", "124"),
        ]
        rows = (
            {"text": f"The {what} is", "options": [wrong, right], "right": right}
            for what, right, wrong in facts
        )
        (tmp_path / "facts.jsonl").write_text("\n".join(map(json.dumps, rows)))
        shared = {
            "dataset_path": "json",
            "dataset_kwargs": {"data_files": {"test": str(tmp_path / "facts.jsonl")}},
            "test_split": "test",
            "doc_to_text": "text",
        }
        tasks = {
            "multiple_choice": {"doc_to_choice": "options", "doc_to_target": 1},
            "loglikelihood": {"doc_to_target": " {{right}}"},
            "loglikelihood_rolling": {"doc_to_target": "text"},
            "generate_until": {
                "doc_to_target": "right",
                "generation_kwargs": {"until": ["."], "max_gen_toks": 8},
            },
        }
        for kind, own in tasks.items():
            (tmp_path / f"{kind}.yaml").write_text(
                json.dumps({"task": f"facts_{kind}", "output_type": kind, **shared, **own})
            )

        def evaluate(model, arguments):
            command = [
                sys.executable,
                "-m",
                "lm_eval",
                "run",
                "--model",
                model,
                "--model_args",
                arguments,
                "--batch_size",
                "4",
                "--device",
                "cpu",
            ]
            command += [
                "--log_samples",
                "--output_path",
                tmp_path / model,
                "--tasks",
                *tmp_path.glob("*.yaml"),
            ]
            variables = os.environ | {
                "HF_HUB_OFFLINE": "1",
                "HF_DATASETS_CACHE": str(tmp_path / f"data-{model}"),
            }
            done = subprocess.run(command, env=variables, capture_output=True, text=True, cwd=tmp_path)
            assert done.returncode == 0, done.stderr
            [results] = (tmp_path / model).rglob("results_*.json")
            scores = json.loads(results.read_text())["results"]
            samples = [
                json.loads(line)
                for file in sorted((tmp_path / model).rglob("samples_*"))
                for line in file.read_text().splitlines()
            ]
            return {
                (task, name): value
                for task in scores
                for name, value in scores[task].items()
                if isinstance(value, float)
            }, [one["resps"] for one in samples]

        url = server.http.base_url.join("/v1/completions")
        with ThreadPoolExecutor(2) as harnesses:
            arguments = [
                f"pretrained={smollm},dtype=float32",
                f"base_url={url},model={smollm},tokenizer_backend=huggingface",
            ]
            (expected, direct), (scores, served) = harnesses.map(
                evaluate, ["hf", "local-completions"], arguments
            )
        assert {task for task, _ in scores} == {f"facts_{kind}" for kind in tasks}
        assert scores == approx(expected, rel=1e-3)
        assert leaves(served) == approx(leaves(direct), abs=1e-3)


def leaves(value):
    """lm-eval writes numbers as text."""
    if isinstance(value, list):
        return [leaf for item in value for leaf in leaves(item)]
    return [float(value) if str(value).startswith("-") else value]


class TestSmolVLM:
    RED, BLUE = (Image.new("RGB", (96, 64), colour) for colour in ("red", "blue"))

    @pytest.fixture(scope="class")
    @classmethod
    def folder(cls, tmp_path_factory):
        """With one tile for an image and not 17, each of which takes a CPU seconds."""
        folder = tmp_path_factory.mktemp("smolvlm")
        for file in fetch(SMOLVLM).iterdir():
            (folder / file.name).symlink_to(file)
        settings = json.loads((path := folder / "preprocessor_config.json").read_text())
        path.unlink()
        path.write_text(json.dumps(settings | {"size": {"longest_edge": 512}}))
        return folder

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, folder, tmp_path_factory):
        scratch = tmp_path_factory.mktemp("server")
        with run(local_manifest(folder, scratch, dtype="float32", maxTotalTokens=256), scratch) as server:
            yield server

    def test_two_images_give_what_transformers_gives(self, server, folder):
        parts = [self.RED, self.BLUE, "What colour is each image?"]
        model = tiny_models.reference(folder, kind=AutoModelForImageTextToText)
        processor = AutoProcessor.from_pretrained(folder)
        prompt, tokens, logprobs = tiny_vision.expected(model, processor, parts, 4)

        messages = [tiny_vision.message(*parts)]
        options = {"model": "any", "temperature": 0, "max_tokens": 4, "logprobs": True}
        [choice] = server.openai.chat.completions.create(messages=messages, **options).choices
        assert choice.message.content == processor.decode(tokens, skip_special_tokens=True)
        assert [one.logprob for one in choice.logprobs.content] == approx(
            logprobs[: len(choice.logprobs.content)], abs=1e-3
        )
        assert server.post("/tokenize", messages=messages)["tokens"] == prompt

    @pytest.mark.parametrize(("picture", "colour"), [(RED, "Red"), (BLUE, "Blue")], ids=["red", "blue"])
    def test_it_sees_the_colour_on_the_native_routes(self, server, picture, colour):
        # The text of the image's own token stays text.
        messages = [tiny_vision.message(picture, "What colour is this <image>?")]
        options = [" Red", " Blue", " Green"]
        assert (
            "".join(
                line["content"] for line in server.complete(messages=messages, choices=options, temperature=0)
            )
            == f" {colour}"
        )
        scores = server.post("/loglikelihoods", messages=messages, continuations=options)["loglikelihoods"]
        assert options[scores.index(max(scores))] == f" {colour}"

    def test_what_cannot_be_read_is_refused(self, server):
        many = [tiny_vision.message(*(tiny_vision.noise(seed) for seed in range(8)))]
        with pytest.raises(openai.BadRequestError, match=r"first 4 pictures have .* 256 tokens") as refusal:
            server.openai.chat.completions.create(model="any", messages=many)
        assert refusal.value.code == "context_length_exceeded"
        for url, words in [(str(server.http.base_url), "config.imageHosts"), ("data:,text", "no picture")]:
            status, param, message = server.refusal(
                "/complete", messages=[tiny_vision.message("This:", [url])]
            )
            assert (status, param, words in message) == (400, "messages[0].content[1]", True)
