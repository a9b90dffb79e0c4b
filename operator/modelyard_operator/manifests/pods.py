"""What the importer's pods and the server's pods have in common."""

import posixpath

from modelyard.launch import REPORT_VARIABLE, SPEC_VARIABLE
from modelyard.resources.schema import Json, Schema
from modelyard_operator.observed.labels import MANAGER
from modelyard_operator.settings import Settings

USER = 65532
MOUNT = "/mnt/model"
HOSTNAME = "kubernetes.io/hostname"


def on_volume(path: str, mount: str = MOUNT) -> str:
    """`..` cannot climb out of the volume, as it cannot climb out of a root."""
    return posixpath.normpath(f"{mount}/{posixpath.normpath('/' + path)}")


def gpu_toleration(settings: Settings) -> Json:
    return {"key": settings.gpu_resource, "operator": "Exists", "effect": "NoSchedule"}


def container(
    module: str, order: Schema, environment: dict[str, str], settings: Settings, image: str | None
) -> Json:
    variables = {
        SPEC_VARIABLE: order.model_dump_json(exclude_none=True),
        REPORT_VARIABLE: "/dev/termination-log",
        **environment,
    }
    return {
        "name": MANAGER,
        "image": image or settings.serving_image,
        "imagePullPolicy": settings.image_pull_policy,
        "command": ["python", "-m", module],
        # Kubernetes would expand $(NAME) in a user's text.
        "env": [{"name": name, "value": value.replace("$", "$$")} for name, value in variables.items()],
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        },
    }


def pod_spec(main: Json, claim: str | None, settings: Settings, *, writes: bool = False) -> Json:
    volumes: list[Json] = [{"name": "tmp", "emptyDir": {}}]
    mounts: list[Json] = [{"name": "tmp", "mountPath": "/tmp"}]
    security: Json = {
        "runAsNonRoot": True,
        "runAsUser": USER,
        "runAsGroup": USER,
        "seccompProfile": {"type": "RuntimeDefault"},
    }
    if claim:
        access = {} if writes else {"readOnly": True}
        volumes.append({"name": "model", "persistentVolumeClaim": {"claimName": claim, **access}})
        mounts.append({"name": "model", "mountPath": MOUNT, **access})
    if writes:
        # Only here: on a user's own volume it would change who owns their files.
        security |= {"fsGroup": USER, "fsGroupChangePolicy": "OnRootMismatch"}
    secrets = [{"name": name} for name in settings.image_pull_secrets]
    return {
        "containers": [{**main, "volumeMounts": mounts}],
        "volumes": volumes,
        "securityContext": security,
        "automountServiceAccountToken": False,
        # A Service called modelyard would otherwise set MODELYARD_PORT.
        "enableServiceLinks": False,
        **({"imagePullSecrets": secrets} if secrets else {}),
    }
