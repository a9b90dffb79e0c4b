"""What the importer's pods and the server's pods have in common."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from modelyard.quantities import parse_millicores
from modelyard.resources.schema import Json, Schema
from modelyard.resources.settings import Needs
from modelyard_common.labels import MANAGER
from modelyard_common.launch import REPORT_VARIABLE, SPEC_VARIABLE, VOLUMES_VARIABLE
from modelyard_operator.manifests.devices import claim_name
from modelyard_operator.settings import Settings

USER = 65532
MOUNT = "/mnt/model"


def on_volume(path: str, mount: str = MOUNT) -> str:
    """The absolute form of a path on the volume. `..` cannot leave the volume."""
    return posixpath.normpath(f"{mount}/{posixpath.normpath('/' + path)}")


@dataclass(frozen=True)
class Mount:
    path: str
    source: Json
    writable: bool = False

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def holds_models(self) -> bool:
        return self.path.startswith("/mnt/") and "secret" not in self.source

    def to_json(self) -> Json:
        return {"name": self.name, "mountPath": self.path, **({} if self.writable else {"readOnly": True})}


SCRATCH = Mount("/tmp", {"emptyDir": {}}, writable=True)


def claim_mount(claim: str, path: str = MOUNT, *, writable: bool = False) -> Mount:
    source = {"claimName": claim, **({} if writable else {"readOnly": True})}
    return Mount(path, {"persistentVolumeClaim": source}, writable)


def secret_mount(secret: str, files: Mapping[str, str], path: str) -> Mount:
    """Mounts a Secret's `files`, or all of its entries if `files` is empty.

    The Secret is optional, so that a pod starts without it and can report what is missing.
    """
    items = {"items": [{"key": key, "path": file} for key, file in files.items()]} if files else {}
    return Mount(path, {"secret": {"secretName": secret, **items, "optional": True}})


def resources(needs: Needs, settings: Settings) -> Json:
    limits, claims = {"memory": needs.memory}, {}
    if needs.has_claim:
        claims = {"claims": [{"name": claim_name(needs)}]}
    elif needs.gpus:
        limits[needs.gpu_resource or settings.gpu_resource] = str(needs.gpus)
    cpu_limit = {"cpu": needs.cpu_limit} if needs.cpu_limit else {}
    return {"requests": {"cpu": needs.cpu, **limits}, "limits": limits | cpu_limit, **claims}


@dataclass(frozen=True)
class Container:
    module: str
    # The configuration that the module reads from an environment variable.
    spec: Schema
    resources: Json
    image: str | None = None
    mounts: Sequence[Mount] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    name: str = MANAGER
    # Further container fields, such as ports and probes.
    more: Json = field(default_factory=dict)

    def to_json(self, settings: Settings) -> Json:
        variables = {
            SPEC_VARIABLE: self.spec.model_dump_json(exclude_none=True),
            REPORT_VARIABLE: "/dev/termination-log",
            VOLUMES_VARIABLE: ":".join(one.path for one in self.mounts if one.holds_models),
            **self.environment,
        }
        return {
            "name": self.name,
            "image": self.image or settings.serving_image,
            "imagePullPolicy": settings.image_pull_policy,
            "command": ["python", "-m", self.module],
            # `$` is escaped, since Kubernetes would expand $(NAME) in a user's text.
            "env": [{"name": name, "value": value.replace("$", "$$")} for name, value in variables.items()],
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            },
            "resources": self.resources,
            "volumeMounts": [mount.to_json() for mount in (SCRATCH, *self.mounts)],
            **self.more,
        }

    def with_cpu_limit(self, limit: str | None) -> "Container":
        """Sets an importer's CPU limit, and caps its request, since Kubernetes refuses a higher one."""
        if limit is None:
            return self
        requests, limits = self.resources["requests"], self.resources["limits"]
        request = min(requests["cpu"], limit, key=parse_millicores)
        own = {"requests": requests | {"cpu": request}, "limits": limits | {"cpu": limit}}
        return replace(self, resources=self.resources | own)


def pod_spec(
    main: Container, settings: Settings, before: Sequence[Container] = (), pull_secrets: Iterable[str] = ()
) -> Json:
    mounts = {mount.name: mount for one in (main, *before) for mount in (SCRATCH, *one.mounts)}
    security: Json = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
    ids = {"runAsUser": USER, "runAsGroup": USER}
    if any(mount.writable and "persistentVolumeClaim" in mount.source for mount in mounts.values()):
        # Only for a PVC that Modelyard writes: on a user's own volume, fsGroup would change file ownership.
        ids["fsGroup"] = USER
    # OpenShift refuses ids from outside the namespace's range, and gives every pod an fsGroup.
    if settings.open_shift or "fsGroup" in ids:
        security["fsGroupChangePolicy"] = "OnRootMismatch"
    if not settings.open_shift:
        security |= ids
    secrets = [{"name": name} for name in dict.fromkeys([*settings.image_pull_secrets, *pull_secrets])]
    return {
        "containers": [main.to_json(settings)],
        "volumes": [{"name": name, **mount.source} for name, mount in mounts.items()],
        "securityContext": security,
        "automountServiceAccountToken": False,
        # A Service called modelyard would otherwise set MODELYARD_PORT.
        "enableServiceLinks": False,
        # PID 1 ignores a SIGTERM that arrives before its handler is set, and would hold the GPU for the whole
        # grace period. With a shared process namespace, the server is not PID 1.
        "shareProcessNamespace": True,
        **({"initContainers": [one.to_json(settings) for one in before]} if before else {}),
        **({"imagePullSecrets": secrets} if secrets else {}),
    }
