"""An upgrade must find the PVCs that earlier releases filled."""

from datetime import UTC, datetime

import pytest

from modelyard import ModelImport
from modelyard_operator.observed.state import ClusterState
from modelyard_operator.plan import plan
from modelyard_operator.settings import Settings
from tests.support.project import FACTS, resource


@pytest.mark.parametrize(
    ("spec", "task", "source_id", "claim"),
    [
        ({}, "text2text", "d392c29f73", "model-files-467806e2e7"),
        (
            {"storage": {"accessModes": ["ReadWriteMany"], "perPod": False}},
            "embedding",
            "d392c29f73",
            "model-files-0399453183",
        ),
    ],
)
def test_an_inspected_import_keeps_its_commit_and_its_pvc(spec, task, source_id, claim):
    document = resource("ModelImport", "model", {"source": {"huggingFace": {"repo": "acme/chat"}}, **spec})
    document["status"] = {"inspection": {"sourceId": source_id, "facts": FACTS | {"task": task}}}
    cluster = ClusterState(
        "default", datetime.now(UTC), imports={"model": ModelImport.model_validate(document)}
    )
    assert [one.name for one in plan(cluster, Settings(serving_image="image")).objects] == [claim]
