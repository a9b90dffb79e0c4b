"""Deployments with named callers. The key of each is `key-of-NAME`."""

import json

from tests.support.project import resource
from tests.support.server import local_manifest


def bearer(caller):
    return {"Authorization": f"Bearer key-of-{caller}"}


def with_callers(scratch, *names):
    """Adds them to a folder like a mounted Secret's, and gives the fields of the serving spec."""
    (folder := scratch / "callers").mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text(f"old-{name}\nkey-of-{name}\n")
    return {"caller_keys_file": str(folder), "caller_keys_secret": {"name": "callers"}}


def callers_manifest(model_folder, scratch, names, **spec):
    secret = {
        "kind": "Secret",
        "metadata": {"name": "callers"},
        "stringData": {name: f"key-of-{name}" for name in names},
    }
    deployment = resource(
        "ModelDeployment", "chat", {"modelRef": "tiny", "apiKeySecretRef": {"name": "callers"}, **spec}
    )
    path = local_manifest(model_folder, scratch)
    path.write_text("\n---\n".join([path.read_text(), json.dumps(secret), json.dumps(deployment)]))
    return path
