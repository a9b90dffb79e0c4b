"""The chart values that the operator reads."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from modelyard.resources.schema import Schema, Size
from modelyard.resources.settings import Accelerator
from modelyard_common.gpu_pools import GpuPool
from modelyard_common.nodes import DEFAULT_GPU_RESOURCE
from modelyard_operator.observed.kinds import CLUSTER_WIDE, OF_GATEWAY, Kind


class Lease(Schema):
    namespace: str
    name: str
    # How long another replica waits for a silent leader.
    seconds: int = Field(default=15, ge=3)


class GatewaySettings(Schema):
    namespace: str
    release: str
    url: str
    # The name of its ServiceAccount.
    account: str = ""
    has_oidc: bool = False


class Account(Schema):
    namespace: str = "modelyard"
    name: str = "modelyard"


class CompileCache(Schema):
    # If this is empty, there is no PVC, and a pod's compile cache lasts only as long as the pod.
    storage_class_name: str = ""
    size: Size = "10Gi"


class Settings(Schema):
    serving_image: str
    vllm_image: str | None = None
    compile_cache: CompileCache = CompileCache()
    allowed_images: tuple[str, ...] = ()
    allowed_endpoints: tuple[str, ...] = ()
    allowed_env: tuple[str, ...] = ()
    allowed_vllm_args: tuple[str, ...] = ()
    allowed_annotations: tuple[str, ...] = ("*",)
    allowed_system_priorities: tuple[str, ...] = ()
    allowed_service_accounts: tuple[str, ...] = ()
    standby_seconds: int = Field(default=0, ge=0)
    # The operator's own ServiceAccount.
    account: Account = Account()
    allow_remote_code: bool = False
    require_api_key: bool = False
    preempts_across_namespaces: bool = False
    # The environment variables that the chart gives every model's pod, for tracing and the playground.
    serving_env: dict[str, str] = Field(default_factory=dict)
    # Whether the cluster assigns each pod's user and group, as OpenShift does.
    open_shift: bool = False
    image_pull_policy: Literal["Always", "IfNotPresent", "Never"] = "IfNotPresent"
    image_pull_secrets: tuple[str, ...] = ()
    accelerator: Accelerator = "auto"
    gpu_resource: str = DEFAULT_GPU_RESOURCE
    gpu_pools: tuple[GpuPool, ...] = ()
    hub_endpoint: str | None = None
    importer_memory: Size = "2Gi"
    proxy: str | None = None
    no_proxy: str | None = None
    ca_bundle: str | None = None
    handover_seconds: float = Field(default=1800, gt=0)
    # How long a new pod may stay unscheduled after an old one has freed its GPU in a handover.
    scheduling_seconds: float = Field(default=60, gt=0)
    resync_seconds: float = Field(default=300, gt=0)
    # The liveness probe fails if the initial lists make no progress for this long.
    cache_sync_seconds: float = Field(default=120, gt=0)
    # The namespaces to watch. Empty means all.
    namespaces: tuple[str, ...] = ()
    # Without a Lease there is no leader election, and the operator assumes that it is the only replica.
    lease: Lease | None = None
    gateway: GatewaySettings | None = None

    def scopes(self, kind: Kind) -> Sequence[str | None]:
        """The namespaces in which the kind is watched. None stands for the whole cluster."""
        if kind in OF_GATEWAY:
            return [self.gateway.namespace] if self.gateway else []
        return [None] if kind in CLUSTER_WIDE else self.namespaces or [None]
