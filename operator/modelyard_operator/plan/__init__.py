"""Decides what should exist in a namespace, and what its resources' statuses say. It does no I/O."""

from modelyard_operator.observed.world import World
from modelyard_operator.plan.deployments import plan_deployments
from modelyard_operator.plan.imports import plan_import
from modelyard_operator.plan.outcome import Plan
from modelyard_operator.plan.sweep import sweep
from modelyard_operator.settings import Settings

__all__ = ["Plan", "plan"]


def plan(world: World, settings: Settings) -> Plan:
    outcome = Plan()
    imports = {name: plan_import(model, world, settings, outcome) for name, model in world.imports.items()}
    plan_deployments(imports, world, settings, outcome)
    outcome.deletions = sweep(world, outcome)
    return outcome
