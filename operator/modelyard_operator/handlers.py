"""The kopf handlers. Each event updates the cache, and puts the affected groups on the work queue.

Other triggers of a reconcile are not here: a plan's deadline, a full list that finds a missed change, a
change to a route's target, and the results of polling pods and gateways.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import kopf

from modelyard.resources.schema import Json
from modelyard_common.backoff import backoff
from modelyard_operator.cache.groups import affected_keys, group_keys
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.kinds import OF_GATEWAY, RESOURCES, Kind
from modelyard_operator.runtime import events
from modelyard_operator.runtime.controller import Controller
from modelyard_operator.runtime.kopf_settings import configure
from modelyard_operator.runtime.memo import Memo

IMPORTS, DEPLOYMENTS, ROUTES, CALLERS = (kind.selector for kind in RESOURCES)
# kopf watches each kind in the same namespaces and with one selector.
# The gateway's pods and ConfigMaps need another namespace and selector than a model's, and so a registry.
GATEWAY_REGISTRY = kopf.OperatorRegistry()

Handler = TypeVar("Handler", bound=Callable[..., Any])


def on_event(*kinds: Kind, registry: kopf.OperatorRegistry | None = None) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        for kind in kinds:
            kopf.on.event(*kind.selector, param=kind, registry=registry)(handler)
        return handler

    return register


def _observe(controller: Controller, kind: Kind, event: kopf.RawEvent) -> Change | None:
    return controller.cache.store.observe(kind, cast(Json, event["object"]), gone=event["type"] == "DELETED")


# The process


@kopf.on.startup(errors=kopf.ErrorsMode.PERMANENT)
async def start(settings: kopf.OperatorSettings, memo: Memo, **_: Any) -> None:
    configure(settings, set(Kind).difference(OF_GATEWAY), memo)
    memo.controller.start()


@kopf.on.startup(registry=GATEWAY_REGISTRY, errors=kopf.ErrorsMode.PERMANENT)
async def start_for_gateway(settings: kopf.OperatorSettings, memo: Memo, **_: Any) -> None:
    configure(settings, OF_GATEWAY, memo)


@kopf.on.login()
@kopf.on.login(registry=GATEWAY_REGISTRY)
async def login(memo: Memo, **_: Any) -> Any:
    """A standby replica waits here for the Lease: it watches nothing, and kopf still answers probes."""
    await memo.controller.leading.wait()
    return memo.sessions.open()


@kopf.on.probe(id="leader")
async def is_leader(memo: Memo, **_: Any) -> Any:
    """Fails if a kind has never been listed, as would happen if a new kopf changed its list URLs."""
    if kinds := memo.controller.resync.overdue():
        missing = ", ".join(kind.plural for kind in kinds)
        raise kopf.PermanentError(f"Nothing is planned, since these have never been listed: {missing}.")
    return memo.controller.leading.is_set()


@kopf.on.cleanup(errors=kopf.ErrorsMode.PERMANENT)
async def stop(memo: Memo, **_: Any) -> None:
    await memo.controller.stop()


# Our resources


async def _reconcile(controller: Controller, body: kopf.Body, retry: int) -> None:
    if error := await controller.queue.add_and_wait(body["metadata"]["namespace"], body["metadata"]["uid"]):
        raise kopf.TemporaryError(str(error), delay=backoff(retry))


@kopf.on.create(*IMPORTS)
@kopf.on.create(*DEPLOYMENTS)
@kopf.on.create(*ROUTES)
@kopf.on.create(*CALLERS)
async def created(body: kopf.Body, memo: Memo, retry: int, **_: Any) -> None:
    await _reconcile(memo.controller, body, retry)


@kopf.on.update(*IMPORTS)
@kopf.on.update(*DEPLOYMENTS)
@kopf.on.update(*ROUTES)
@kopf.on.update(*CALLERS)
async def updated(body: kopf.Body, old: Any, memo: Memo, retry: int, **_: Any) -> None:
    if not retry:
        await memo.controller.resync.synced(body["metadata"]["namespace"])
        events.post_change(body, old.get("spec"), memo.controller)
    await _reconcile(memo.controller, body, retry)


@kopf.on.resume(*IMPORTS)
@kopf.on.resume(*DEPLOYMENTS)
@kopf.on.resume(*ROUTES)
@kopf.on.resume(*CALLERS)
async def resumed(body: kopf.Body, memo: Memo, retry: int, **_: Any) -> None:
    namespace, controller = body["metadata"]["namespace"], memo.controller
    if controller.resync.is_synced(namespace):
        await _reconcile(controller, body, retry)
    else:
        # Waiting for the first lists would hold every resource's JSON in memory at once.
        controller.queue.add(namespace, [body["metadata"]["uid"]], background=True)


@on_event(*RESOURCES)
async def resource_event(event: kopf.RawEvent, param: Kind, memo: Memo, **_: Any) -> None:
    """Queues a deletion, or an edit of status or finalizers. A new spec is left to the handlers above."""
    if not (change := _observe(memo.controller, param, event)):
        return
    before, after, keys = change.before, change.after, affected_keys(change)
    is_new_spec = after and not (before and before.metadata.generation == after.metadata.generation)
    if is_new_spec and not after.metadata.deletion_timestamp:
        # The handlers above queue the resource itself, so queue only the models that it no longer names.
        keys -= group_keys(after)
    memo.controller.queue.add(change.namespace, keys)


@on_event(*RESOURCES)
async def announce_status(event: kopf.RawEvent, body: kopf.Body, memo: Memo, **_: Any) -> None:
    """Posts an Event whenever the reason of the Ready condition changes."""
    ready = next((one for one in body.status.get("conditions", []) if one["type"] == "Ready"), None)
    is_first_list = event["type"] is None and memo.ready_reason is None
    if ready and not (is_first_list or events.is_same_state(memo.ready_reason, ready["reason"])):
        events.post_ready(body, ready)
    memo.ready_reason = ready["reason"] if ready else ""


@on_event(Kind.DEPLOYMENT, Kind.ROUTE, Kind.CALLER)
async def announce_changes(event: kopf.RawEvent, body: kopf.Body, memo: Memo, **_: Any) -> None:
    """Posts an Event for a preemption, an ejected target, a key that expires and a budget that runs out."""
    now = events.announcements(body)
    if event["type"] is not None or memo.announced is not None:
        for one in now - (memo.announced or set()):
            kopf.event(body, type=one.type, reason=one.reason, message=one.message)
    memo.announced = now


@on_event(*RESOURCES)
async def forget_deleted(event: kopf.RawEvent, body: kopf.Body, memo: Memo, **_: Any) -> None:
    if event["type"] == "DELETED":
        memo.diffbase.forget(body)
        memo.progress.forget(body)


# Their children


@on_event(
    Kind.JOB, Kind.WORKLOAD, Kind.SERVICE, Kind.SLICE, Kind.BUDGET, Kind.REVISION, Kind.POD, Kind.WARNING
)
@on_event(Kind.CLAIM_TEMPLATE, Kind.SETTINGS)
async def child_event(event: kopf.RawEvent, param: Kind, memo: Memo, **_: Any) -> None:
    if change := _observe(memo.controller, param, event):
        memo.controller.queue.add(change.namespace, affected_keys(change), background=event["type"] is None)


@on_event(Kind.CLAIM)
async def claim_event(event: kopf.RawEvent, memo: Memo, **_: Any) -> None:
    """Queues the owners of a PVC, and the imports whose `volume` source names it."""
    if change := _observe(memo.controller, Kind.CLAIM, event):
        imports = memo.controller.cache.store.views(Kind.IMPORT, change.namespace)
        users = {
            one.metadata.uid
            for one in imports
            if one.spec.source.volume and one.spec.source.volume.claim_name == change.name
        }
        memo.controller.queue.add(
            change.namespace, affected_keys(change) | users, background=event["type"] is None
        )


# What every plan reads


@on_event(Kind.NAMESPACE)
async def namespace_event(event: kopf.RawEvent, memo: Memo, **_: Any) -> None:
    if change := _observe(memo.controller, Kind.NAMESPACE, event):
        memo.controller.queue.add_all(change.name)


@on_event(Kind.POLICY)
async def policy_event(event: kopf.RawEvent, memo: Memo, **_: Any) -> None:
    """Queues the whole namespace, since a user's NetworkPolicy may select any pod in it."""
    if change := _observe(memo.controller, Kind.POLICY, event):
        memo.controller.queue.add_all(change.namespace)


@on_event(Kind.NODE, Kind.DEVICE_SLICE)
@on_event(Kind.GATEWAY, registry=GATEWAY_REGISTRY)
async def cluster_event(event: kopf.RawEvent, param: Kind, memo: Memo, **_: Any) -> None:
    if _observe(memo.controller, param, event):
        memo.controller.queue.add_all()


@on_event(Kind.USAGE, registry=GATEWAY_REGISTRY)
async def usage_event(event: kopf.RawEvent, memo: Memo, **_: Any) -> None:
    """Only updates the cache, since the callers are queued at a steady pace."""
    _observe(memo.controller, Kind.USAGE, event)
