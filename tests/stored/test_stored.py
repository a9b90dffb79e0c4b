"""What each release wrote, which every later one must open."""

import shutil
from pathlib import Path

import pytest
import yaml

from hack.components import Operator, install_chart
from modelyard import load_manifest
from modelyard_common.launch import ImporterSpec, ServingSpec
from modelyard_serving.importer.progress import ProgressMeter
from modelyard_serving.importer.run import run_import
from modelyard_serving.store.file_checks import checking_files
from modelyard_serving.store.record import RECORD, read_record
from tests.support import tiny_models
from tests.support.project import Project
from tests.support.server import in_process

RELEASES = [Path(__file__).with_name(name) for name in ("0.1.0", "0.2.0")]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@each_release
@pytest.mark.parametrize("has_sums", [True, False])
def test_a_volume_needs_no_download_and_answers_as_transformers_does(release, tmp_path, has_sums):
    folder = shutil.copytree(release / "volume", tmp_path / "volume") / "model"
    record = read_record(folder)
    if not has_sums:
        (folder / RECORD).write_text(record.model_dump_json(exclude={"files"}))
    nowhere = {"uri": "s3://none", "endpoint": "http://127.0.0.1:1"}
    assert (
        run_import(ImporterSpec(s3=nowhere, destination=str(folder.parent)), ProgressMeter()) == record.facts
    )
    spec = ServingSpec(model="a", task="text2text", folder=str(folder), app="own:App")
    with checking_files(spec), in_process(folder) as server:
        asked = {"prompt": [5, 6, 7], "max_tokens": 0, "echo": True, "logprobs": 0}
        served = server.post("/v1/completions", **asked)["choices"][0]["logprobs"]["token_logprobs"][1:]
    expected = tiny_models.reference(folder)(tiny_models.torch.tensor([[5, 6, 7]])).logits[0].log_softmax(-1)
    assert served == pytest.approx([expected[0, 6].item(), expected[1, 7].item()], abs=1e-4)


def restore(project, document, uids):
    """As a backup tool would, since the API server gives out new uids."""
    plural, metadata = f"{document['kind'].lower()}s", document["metadata"]
    owners = [one | {"uid": uids[one["uid"]]} for one in metadata.get("ownerReferences", [])]
    labels = {name: uids.get(value, value) for name, value in metadata.get("labels", {}).items()}
    kept = {name: metadata.get(name) for name in ("name", "finalizers")} | {
        "labels": labels,
        "ownerReferences": owners,
    }
    stored = project.create(plural, document | {"metadata": kept})
    uids[metadata["uid"]] = stored["metadata"]["uid"]
    if plural == "controllerrevisions":
        return
    assert stored["spec"].items() >= document["spec"].items()
    if plural == "persistentvolumeclaims":
        marks = {
            name: uids.get(value, value)
            for name, value in metadata["annotations"].items()
            if "modelyard" in name
        }
        project.patch(plural, metadata["name"], {"metadata": {"annotations": marks}})
    else:
        status = project.patch(plural, f"{metadata['name']}/status", {"status": document["status"]})["status"]
        assert status.items() >= document["status"].items()


@pytest.mark.apiserver
@each_release
def test_resources_open_whole_and_nothing_is_imported_again(release, bare_cluster):
    documents = yaml.safe_load((release / "resources.yaml").read_text())["items"]
    install_chart(bare_cluster)
    project, uids = Project(bare_cluster, f"of-{release.name.replace('.', '-')}"), {}
    bare_cluster.run("kubectl", "create", "namespace", project.namespace)
    bare_cluster.run("kubectl", "wait", "--for=condition=Established", "crds", "--all")
    for document in documents:
        restore(project, document, uids)
    history = {one["metadata"]["name"]: one["data"] for one in project.list("controllerrevisions")}
    claims, operator = project.names("persistentvolumeclaims"), Operator(bare_cluster)
    operator.start()
    try:
        for one in sorted(load_manifest(release / "resources.yaml"), key=lambda one: one.kind):
            if reason := {"ModelImport": "Imported", "ModelDeployment": "Unschedulable"}.get(one.kind):
                project.wait_for(one.plural, one.metadata.name, reason)
            else:
                assert project.get(one.plural, one.metadata.name)["status"]["names"][1:] == one.spec.aliases
    finally:
        operator.kill()
    assert (project.names("jobs"), project.names("persistentvolumeclaims"), len(claims)) == ([], claims, 2)
    assert all(project.get("controllerrevisions", name)["data"] == data for name, data in history.items())
