import json
import shutil

import pytest
from transformers import AutoModelForSequenceClassification, pipeline

from hack.hub import fetch
from modelyard.clients import ClassificationClient
from tests.support import tiny_tasks
from tests.support.machine import SST2
from tests.support.server import in_process

pytestmark = pytest.mark.model

TEXTS = ["I loved it.", "", "A dull film, and far too long for what little it has to say. " * 9, "猫 🙂"]


@pytest.mark.parametrize("problem_type", [None, "multi_label_classification", "regression"])
def test_scores_are_those_of_transformers(problem_type, tmp_path, monkeypatch):
    folder = shutil.copytree(fetch(SST2), tmp_path / "model")
    config = json.loads((folder / "config.json").read_text()) | {"problem_type": problem_type}
    (folder / "config.json").write_text(json.dumps(config))
    with in_process(folder, dtype="float32") as server:
        sizes = server.batch_sizes(monkeypatch)
        answer = server.post("/classify", input=TEXTS)["data"]
        assert max(sizes) > 1
    for one, rows in zip(answer, pipeline("text-classification", folder)(TEXTS, top_k=None), strict=True):
        assert one["scores"] == pytest.approx({row["label"]: row["score"] for row in rows}, abs=1e-4)
        assert one["label"] == rows[0]["label"]


def test_a_long_text_is_refused_unless_it_may_be_cut():
    with in_process(fetch(SST2)) as server:
        assert server.refusal("/classify", input=["a", "good " * 600])[:2] == (400, "input[1]")
        assert server.post("/classify", input="good " * 600, truncate=True)["usage"]["prompt_tokens"] == 512
        assert ClassificationClient(server.url).classify(["Awful."])[0].label == "NEGATIVE"


def test_scores_do_not_depend_on_the_batch_and_no_label_hides_another(tmp_path):
    labels = {0: "spam", 1: "other", 2: "other"}
    folder = tiny_tasks.save_llm(tmp_path, "gpt2", AutoModelForSequenceClassification, id2label=labels)
    tiny_tasks.edit_json(folder / "tokenizer_config.json", padding_side="left")
    texts = ["a cat", "two cats"]
    with in_process(folder) as server:
        answer = server.post("/classify", input=texts)["data"]
    for one, rows in zip(answer, pipeline("text-classification", folder)(texts, top_k=None), strict=True):
        assert list(one["scores"]) == ["spam", "other_1", "other_2"]
        expected = [row["score"] for row in rows]
        assert sorted(one["scores"].values(), reverse=True) == pytest.approx(expected, abs=1e-4)
