"""Decides what should exist, and what the resources' statuses say. It does no I/O."""

from modelyard_operator.observed.world import World
from modelyard_operator.plan.autoscaling import with_autoscaled_replicas
from modelyard_operator.plan.demands import find_demands
from modelyard_operator.plan.deployments import plan_deployments
from modelyard_operator.plan.import_status import report_imports
from modelyard_operator.plan.inspection import inspect
from modelyard_operator.plan.moves import move_stranded
from modelyard_operator.plan.outcome import Plan
from modelyard_operator.plan.repairs import repair_damage
from modelyard_operator.plan.storage import fetch_all
from modelyard_operator.plan.sweep import sweep
from modelyard_operator.settings import Settings

__all__ = ["Plan", "plan"]


def plan(world: World, settings: Settings) -> Plan:
    world, outcome = with_autoscaled_replicas(world), Plan()
    inspected = {name: inspect(model, world, settings, outcome) for name, model in world.imports.items()}
    demands = find_demands(inspected, world, settings)
    imports = fetch_all(inspected, demands, world, settings, outcome)
    routes = plan_deployments(imports, demands, world, settings, outcome)
    move_stranded(routes, world, outcome)
    repairs = repair_damage(imports, world, settings, outcome)
    report_imports(inspected, {**imports, **repairs}, routes, world, outcome)
    outcome.deletions = sweep(world, outcome)
    return outcome
