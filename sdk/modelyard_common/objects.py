"""Reads the fields that many kinds of Kubernetes object have."""

from modelyard.resources.schema import Json


def find_condition(raw: Json, type_: str, status: str = "True") -> Json | None:
    conditions = raw.get("status", {}).get("conditions") or []
    return next((one for one in conditions if (one["type"], one["status"]) == (type_, status)), None)


def named_ports(*containers: Json) -> dict[str | None, int]:
    return {one.get("name"): one["containerPort"] for part in containers for one in part.get("ports", [])}
