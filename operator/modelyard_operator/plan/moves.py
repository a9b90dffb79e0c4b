"""Downloads a model again when its volume turns out to be bound where its pod cannot go."""

from collections.abc import Sequence

from modelyard_operator.manifests import claims
from modelyard_operator.manifests.files import Imported
from modelyard_operator.manifests.names import digest
from modelyard_operator.observed.children import Move
from modelyard_operator.observed.world import World
from modelyard_operator.plan.outcome import Plan
from modelyard_operator.plan.routes import Route
from modelyard_operator.plan.scheduling import held_by_volume
from modelyard_operator.plan.storage import claim_order, unused_name
from modelyard_operator.plan.targets import Target


def _is_stranded(target: Target, world: World) -> bool:
    workload = world.running(target.pod.workload)
    if workload is None or workload.handover:
        return False
    pods = world.pods_of(workload)
    return bool(pods) and all(map(held_by_volume, pods))


def _may_run(target: Target, world: World) -> bool:
    """Whether it has a node, or the scheduler has yet to say."""
    workload = world.running(target.pod.workload)
    if workload is None:
        return True
    pods = world.pods_of(workload)
    return not all(pod.unschedulable for pod in pods) or (workload.wanted > 0 and not pods)


def _move(
    target: Target, route: Route, pinned: set[str | None], world: World
) -> tuple[Imported, Move] | None:
    base, *adapters = target.files
    metadata = route.deployment.metadata
    # An adapter is the smaller one to move, and follows its model each time.
    for files in (*adapters, base):
        claim = world.claims.get(files.claim or "")
        if claim is None or files.claim in pinned or files.model.spec.source.volume:
            continue
        occasion = digest(metadata.uid, metadata.generation, None if files is base else base.claim)
        if not (claim.move and claim.move.occasion == occasion):
            number = claim.move.number + 1 if claim.move else 1
            return files, Move(number=number, deployment=metadata.uid or "", occasion=occasion)
    return None


def move_stranded(routes: Sequence[Route], world: World, outcome: Plan) -> None:
    targets = [(route.target, route) for route in routes if isinstance(route.target, Target)]
    stranded = [
        (target, route) for target, route in targets if not route.handover and _is_stranded(target, world)
    ]
    if not stranded:
        return
    pinned = {files.claim for target, _ in targets if _may_run(target, world) for files in target.files}
    for target, route in stranded:
        if found := _move(target, route, pinned, world):
            files, move = found
            order = claim_order(files.model, files.facts, world)
            size = world.claims[files.claim or ""].size
            outcome.objects.append(claims.claim(order, unused_name(order, world), size, move))
            pinned.update(one.claim for one in target.files)
