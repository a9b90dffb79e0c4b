"""Typed views of the objects that resources own."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from modelyard.resources.revisions import revision_fields
from modelyard.resources.schema import Json, Schema
from modelyard.resources.settings import Config
from modelyard.resources.sources import ApiKeysRef
from modelyard_common import labels
from modelyard_common.launch import SPEC_VARIABLE, Failure, ServedAdapter
from modelyard_common.objects import find_condition
from modelyard_common.served import Served
from modelyard_operator.observed.identity import Identity, annotation, parsed
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.observed.quotas import QuotaRefusal

# The volume that holds the callers' API keys.
CALLERS_VOLUME = "callers"
# The volume with rate limits and trust, and the entry of a workload's own ConfigMap.
SETTINGS_VOLUME, SERVED_ENTRY = "modelyard-settings", "served.json"


def wants_key(pod_spec: Json) -> bool:
    return any(volume["name"] == CALLERS_VOLUME for volume in pod_spec.get("volumes", []))


def copied_claims(pod: Json) -> frozenset[str]:
    """The PVCs whose files a pod, or a pod template, copies."""
    return frozenset(filter(None, annotation(pod, labels.COPIES).split(",")))


class ServedFields(Schema):
    """Only these fields of ServingSpec, since another release may have written the others."""

    adapters: tuple[ServedAdapter, ...] = ()
    vram_bytes: int | None = None
    caller_keys_secret: ApiKeysRef | None = None
    trust_file: str | None = None


def served_fields(pod_spec: Json) -> ServedFields:
    variables = (variable for container in pod_spec["containers"] for variable in container.get("env", []))
    written = next((one.get("value", "") for one in variables if one["name"] == SPEC_VARIABLE), "")
    return parsed(ServedFields, written) or ServedFields()


@dataclass(frozen=True)
class Job:
    id: Identity
    # A hash of the pod's spec, including where it may be scheduled.
    placement: str
    succeeded: bool
    out_of_retries: bool
    created_at: datetime
    finished_at: datetime | None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        complete, failed = find_condition(raw, "Complete"), find_condition(raw, "Failed")
        end = complete or failed
        return cls(
            id=Identity.parse(Kind.JOB, raw),
            placement=annotation(raw, labels.PLACEMENT),
            succeeded=complete is not None,
            out_of_retries=failed is not None and failed.get("reason") != "PodFailurePolicy",
            created_at=datetime.fromisoformat(raw["metadata"]["creationTimestamp"]),
            finished_at=datetime.fromisoformat(end["lastTransitionTime"]) if end else None,
        )


@dataclass(frozen=True)
class Claim:
    id: Identity
    bound: bool
    filled: bool
    one_node: bool
    size: str
    storage_class: str | None
    created: str
    volume: str | None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        spec, status = raw["spec"], raw.get("status", {})
        return cls(
            id=Identity.parse(Kind.CLAIM, raw),
            bound=status.get("phase") == "Bound",
            filled=annotation(raw, labels.FILLED) == raw["metadata"]["uid"],
            one_node=not {"ReadWriteMany", "ReadOnlyMany"} & set(spec.get("accessModes", [])),
            size=spec["resources"]["requests"]["storage"],
            storage_class=spec.get("storageClassName"),
            created=raw["metadata"]["creationTimestamp"],
            volume=spec.get("volumeName"),
        )

    @property
    def is_ours(self) -> bool:
        return labels.CONTENT in self.id.labels


class Handover(Schema):
    """The annotation on a new workload that needs GPUs which the old workload holds."""

    # The replicas that the old workload may keep.
    keeps: int
    # How many pods of the new workload were ready when `keeps` was decided.
    ready: int
    since: datetime
    # When the old workload's surplus pods were gone.
    cleared: datetime | None = None
    # Once this is set, the old workload is scaled back up and the new one has no pods.
    failure: Failure | None = None


@dataclass(frozen=True)
class Workload:
    id: Identity
    wanted: int
    pods: int
    ready: int
    has_served: bool
    keys: ApiKeysRef | None
    wants_key: bool
    requires_caller: bool
    # The adapters that its pods mount, and so cannot change.
    adapters: tuple[str, ...]
    # The PVCs that its pods mount or copy.
    claims: frozenset[str]
    # The name of the ConfigMap with its rate limits and trust.
    settings: str | None
    imports: tuple[str, ...]
    config: Config | None
    handover: Handover | None
    refusal: str | None
    claim_templates: frozenset[str]
    # The number of pods per replica. With more than one, `template` is the pod template as JSON text.
    nodes: int
    template: str | None
    copying_template: str
    # The Deployment of those pods that copy their files. The counts above include it.
    copying: "Workload | None" = None

    @classmethod
    def parse(cls, raw: Json) -> Self:
        identity, status = Identity.parse(Kind.WORKLOAD, raw), raw.get("status", {})
        template = raw["spec"]["template"]
        written = template["metadata"].get("labels", {}).get(labels.NODES, "")
        volumes, nodes = template["spec"].get("volumes", []), int(written) if written.isdecimal() else 1
        ready, progressing = status.get("readyReplicas", 0), find_condition(raw, "Progressing") or {}
        served = served_fields(template["spec"])
        return cls(
            id=identity,
            wanted=raw["spec"]["replicas"],
            pods=status.get("replicas", 0),
            ready=ready,
            # The Deployment controller keeps this reason even if the pods later become unready.
            has_served=ready > 0 or progressing.get("reason") == "NewReplicaSetAvailable",
            wants_key=wants_key(template["spec"]),
            keys=served.caller_keys_secret,
            requires_caller=served.trust_file is not None,
            adapters=tuple(one.name for one in served.adapters),
            claims=frozenset(
                volume["persistentVolumeClaim"]["claimName"]
                for volume in volumes
                if "persistentVolumeClaim" in volume
            )
            | copied_claims(template),
            settings=next(
                (one.get("configMap", {}).get("name") for one in volumes if one["name"] == SETTINGS_VOLUME),
                None,
            ),
            imports=tuple(
                (annotation(raw, labels.IMPORTS) or identity.labels.get(labels.MODEL, "")).split(",")
            ),
            config=parsed(Config, annotation(raw, labels.CONFIG)),
            handover=parsed(Handover, annotation(raw, labels.HANDOVER)),
            refusal=(find_condition(raw, "ReplicaFailure") or {}).get("message"),
            claim_templates=frozenset(
                one.get("resourceClaimTemplateName", "") for one in template["spec"].get("resourceClaims", [])
            ),
            nodes=nodes,
            template=json.dumps(template) if nodes > 1 else None,
            copying_template=annotation(raw, labels.COPYING_TEMPLATE),
        )

    def joined(self, copying: "Workload") -> Self:
        return replace(
            self,
            wanted=self.wanted + copying.wanted,
            pods=self.pods + copying.pods,
            ready=self.ready + copying.ready,
            # Kubernetes takes a Deployment with no replicas to be available.
            has_served=copying.has_served or (self.has_served and self.wanted > 0),
            refusal=self.refusal or copying.refusal,
            copying=copying,
        )

    @property
    def takes_adapters(self) -> bool:
        """Whether adapters can reach its running pods."""
        return bool(self.config and self.config.max_lora_rank)

    @property
    def quota_refusal(self) -> QuotaRefusal | None:
        return QuotaRefusal.parse(self.refusal) if self.refusal and self.wanted else None


@dataclass(frozen=True)
class Child:
    """A child object of which planning reads only the metadata, such as a Service or an EndpointSlice."""

    id: Identity

    @classmethod
    def parse(cls, kind: Kind, raw: Json) -> Self:
        return cls(Identity.parse(kind, raw))


@dataclass(frozen=True)
class ConfigMap(Child):
    # Only a workload's own ConfigMap has this.
    served: Served | None

    @classmethod
    def of(cls, raw: Json) -> Self:
        return cls(
            Identity.parse(Kind.SETTINGS, raw), parsed(Served, raw.get("data", {}).get(SERVED_ENTRY, ""))
        )


@dataclass(frozen=True)
class Revision:
    id: Identity
    number: int
    # The ControllerRevision's `data`, as JSON text.
    data: str

    @classmethod
    def parse(cls, raw: Json) -> Self:
        return cls(Identity.parse(Kind.REVISION, raw), raw["revision"], json.dumps(raw.get("data") or {}))

    @property
    def spec(self) -> Json:
        return revision_fields(json.loads(self.data).get("spec", {}))
