"""From an object's JSON to its typed view."""

import logging
from collections.abc import Callable
from functools import partial

from pydantic import ValidationError

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute
from modelyard.resources.schema import Json
from modelyard_common.labels import FINALIZER
from modelyard_common.nodes import Node
from modelyard_operator.observed.children import Child, Claim, ConfigMap, Job, Revision, Workload
from modelyard_operator.observed.devices import DeviceSlice
from modelyard_operator.observed.gateways import Gateway, UsageRecord
from modelyard_operator.observed.kinds import RESOURCES, Kind
from modelyard_operator.observed.namespaces import Namespace
from modelyard_operator.observed.pods import Pod, WarningEvent
from modelyard_operator.observed.policies import NetworkPolicy

logger = logging.getLogger(__name__)

PARSERS: dict[Kind, Callable[[Json], object]] = {
    Kind.IMPORT: partial(ModelImport.model_validate, extra="ignore"),
    Kind.DEPLOYMENT: partial(ModelDeployment.model_validate, extra="ignore"),
    Kind.ROUTE: partial(ModelRoute.model_validate, extra="ignore"),
    Kind.CALLER: partial(ModelCaller.model_validate, extra="ignore"),
    Kind.JOB: Job.parse,
    Kind.CLAIM: Claim.parse,
    Kind.WORKLOAD: Workload.parse,
    Kind.SERVICE: partial(Child.parse, Kind.SERVICE),
    Kind.POD: Pod.parse,
    Kind.SLICE: partial(Child.parse, Kind.SLICE),
    Kind.BUDGET: partial(Child.parse, Kind.BUDGET),
    Kind.POLICY: NetworkPolicy.parse,
    Kind.SETTINGS: ConfigMap.of,
    Kind.REVISION: Revision.parse,
    Kind.CLAIM_TEMPLATE: partial(Child.parse, Kind.CLAIM_TEMPLATE),
    Kind.DEVICE_SLICE: DeviceSlice.parse,
    Kind.GATEWAY: Gateway.parse,
    Kind.USAGE: UsageRecord.parse,
    Kind.NAMESPACE: Namespace.parse,
    Kind.NODE: Node.parse,
    Kind.WARNING: WarningEvent.parse,
}


def parse(kind: Kind, raw: Json) -> object | None:
    """The object's typed view. None if it is invalid, or is a deleted resource without our finalizer."""
    metadata = raw["metadata"]
    is_leaving = "deletionTimestamp" in metadata and FINALIZER not in metadata.get("finalizers", [])
    if kind in RESOURCES and is_leaving:
        return None
    try:
        return PARSERS[kind](raw)
    except ValidationError as error:
        logger.error("Passing over %s %s: %s", kind.title, metadata["name"], error)
        return None
