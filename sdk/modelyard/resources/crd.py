"""Turns a resource's pydantic model into its CustomResourceDefinition."""

import json

from modelyard.resources.envelope import GROUP, VERSION, Resource
from modelyard.resources.schema import VALIDATIONS, Json


def structural(schema: Json, definitions: Json) -> Json:
    """Rewrites JSON Schema into the subset that Kubernetes takes: no references, nulls or unions."""
    schema = dict(schema)
    if reference := schema.pop("$ref", None):
        return structural({**definitions[reference.rpartition("/")[2]], **schema}, definitions)
    if options := [option for option in schema.pop("anyOf", []) if option != {"type": "null"}]:
        if len(options) == 1:
            return structural({**options[0], **schema}, definitions)
        integer, string = options
        assert (integer["type"], string["type"]) == ("integer", "string"), options
        schema |= {"x-kubernetes-int-or-string": True, "maxLength": string["maxLength"]}

    schema = {key: value for key, value in schema.items() if value is not None}
    schema.pop("title", None)
    if isinstance(values := schema.pop("additionalProperties", None), dict):
        schema["additionalProperties"] = structural(values, definitions)
    if "description" in schema:
        schema["description"] = " ".join(schema["description"].split())
    if "items" in schema:
        # An apply replaces a whole list, so items with defaults filled in would never equal the manifest.
        schema["items"] = default_in_words(structural(schema["items"], definitions))
    if "properties" in schema:
        schema["properties"] = {
            name: structural(one, definitions) for name, one in schema["properties"].items()
        }
    return default_in_words(schema) if schema.pop("x-layered", False) else schema


def default_in_words(field: Json) -> Json:
    """Moves a field's defaults into the descriptions, so that the API server fills in none."""
    if "properties" in field:
        field = field | {
            "properties": {name: default_in_words(one) for name, one in field["properties"].items()}
        }
    if "default" not in field:
        return field
    rest = {key: value for key, value in field.items() if key != "default"}
    default = json.dumps(field["default"]).strip('"') or '""'
    ending = "." if field["description"].endswith(":") else " when left out."
    return {**rest, "description": f"{field['description']} `{default}`{ending}"}


def resource_schema(resource: type[Resource]) -> Json:
    whole = resource.model_json_schema()
    parts = {name: structural(whole["properties"][name], whole["$defs"]) for name in ("spec", "status")}
    # Without this default, Flux and helm --wait treat a resource that has no status as healthy.
    parts["status"]["default"] = {"observedGeneration": -1}
    return {
        "description": whole["description"],
        "type": "object",
        "required": ["spec"],
        **({VALIDATIONS: [rule.to_json() for rule in resource.rules]} if resource.rules else {}),
        "properties": {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object"},
            **parts,
        },
    }


def custom_resource_definition(resource: type[Resource]) -> Json:
    kind = resource.__name__
    subresources: Json = {"status": {}}
    if resource.scalable:
        subresources["scale"] = {
            "specReplicasPath": ".spec.replicas",
            "statusReplicasPath": ".status.replicas",
            "labelSelectorPath": ".status.selector",
        }
    columns = [
        {"name": column.name, "type": column.type, "jsonPath": column.path, "priority": column.priority}
        for column in resource.columns
    ]
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{resource.plural}.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced",
            "names": {
                "kind": kind,
                "listKind": f"{kind}List",
                "plural": resource.plural,
                "singular": kind.lower(),
                "categories": ["modelyard"],
            },
            "versions": [
                {
                    "name": VERSION,
                    "served": True,
                    "storage": True,
                    "subresources": subresources,
                    "additionalPrinterColumns": columns,
                    "schema": {"openAPIV3Schema": resource_schema(resource)},
                }
            ],
        },
    }
