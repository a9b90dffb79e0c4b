"""Answers /info and /v1/models for a model that has no pod, from the model's status."""

from modelyard.resources.schema import Json
from modelyard_gateway.resources import Model


def model_entry(id_: str) -> Json:
    return {"id": id_, "object": "model", "created": 0, "owned_by": "modelyard"}


def sleeping_info(model: Model, path: str) -> Json:
    if path == "/v1/models":
        adapters = [model_entry(name) | {"parent": model.model_ref} for name in model.served_adapters]
        return {"object": "list", "data": [model_entry(model.model_ref), *adapters]}
    return {
        "model": model.model_ref,
        "task": model.task,
        "config": model.config.to_json() if model.config else {},
        "adapters": model.served_adapters,
        "status": "asleep",
    }
