"""Writes the files that come from the SDK's models and the tests' table: the CRDs and three pages."""

import json
from collections.abc import Iterator
from pathlib import Path

import yaml

from modelyard.resources.crd import custom_resource_definition, resource_schema
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.manifest import KINDS
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json

ROOT = Path(__file__).parent.parent
NOTICE = "Generated from sdk/modelyard/resources by `make generate`."
BATCHING = {
    None: "yes",
    "vision": "yes, with images",
    "hybrid": "yes, as a hybrid",
    "serial": "no",
    "remote": "not known: it needs its own code",
}


def type_name(field: Json) -> str:
    if "enum" in field:
        return ", ".join(f"`{value}`" for value in field["enum"])
    if field.get("type") == "array":
        return f"list of {type_name(field['items'])}"
    if "additionalProperties" in field:
        return f"map of {field['additionalProperties']['type']}s"
    if "minimum" in field:
        return f"{field['type']}, {field['minimum']:,} to {field['maximum']:,}"
    return str(field.get("type", "integer or string"))


def spelt(value: object) -> str:
    return json.dumps(value).replace('"', "")


def field_rows(schema: Json, prefix: str = "") -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        notes = [field["description"]]
        if prefix.startswith("spec"):
            notes += ["Required."] if name in schema.get("required", []) else []
            notes += [f"Default: `{spelt(field['default'])}`."] if "default" in field else []
        yield f"| `{prefix}{name}` | {type_name(field)} | {' '.join(notes)} |"
        if not prefix.startswith(("status", "spec.pod.")):
            yield from field_rows(field, f"{prefix}{name}.")
            yield from field_rows(field.get("items", {}), f"{prefix}{name}[].")


def resources_page() -> str:
    lines = [
        f"<!-- {NOTICE} -->",
        "# Resources",
        "",
        f"All are namespaced, with `apiVersion: {API_VERSION}`. `kubectl get modelyard` lists them, and",
        "`kubectl explain modelimport.spec` shows this text. A size is a number with the unit",
        "`Mi`, `Gi`, `Ti`, `M`, `G` or `T`.",
    ]
    for kind, resource in KINDS.items():
        schema = resource_schema(resource)
        lines += [
            "",
            f"## {kind}",
            "",
            schema["description"],
            "",
            "| field | type | meaning |",
            "|---|---|---|",
        ]
        for part in ("spec", "status"):
            lines += field_rows(schema["properties"][part], f"{part}.")
    return "\n".join(lines) + "\n"


def troubleshooting_page() -> str:
    lines = [
        f"<!-- {NOTICE} -->",
        "# Troubleshooting",
        "",
        "`kubectl get modelyard` shows each resource's phase and the message of its `Ready` condition.",
        "`kubectl describe` adds the reason, and an Event for each change of it. A ModelDeployment whose",
        "import is stuck repeats the import's reason.",
        "",
        "An import that cannot succeed is not tried again until its spec or its Secret changes. To retry",
        "it as it is, delete its Job: `kubectl delete job -l modelyard.dev/model=NAME`.",
        "",
        "| reason | phase | meaning |",
        "|---|---|---|",
        *(f"| `{reason}` | {reason.phase} | {reason.meaning} |" for reason in Reason),
    ]
    return "\n".join(lines) + "\n"


def models_page() -> str:
    def row(family: Json) -> str:
        checks = ("yes" if family.get(key) else "" for key in ("template", "config", "tiny"))
        cells = (family["name"], BATCHING[family.get("kind")], *checks, family.get("weights", ""))
        return f"| {' | '.join(cells)} |"

    lines = [
        "<!-- Generated from tests/families.yaml by `make generate`. -->",
        "# Text models",
        "",
        "Modelyard serves any decoder-only model that transformers has, and derives its tool-call and",
        "reasoning formats from its chat template. This page lists what has been checked, all on a CPU with",
        "the built-in engine. `modelyard plan REPO` says what any one model can do.",
        "",
        "- **Template:** the publisher's chat template gets every part of a conversation, and any call that",
        "  it writes is parsed back.",
        "- **Size:** for the publisher's config, the estimated weights and KV cache are within 15% of a",
        "  figure from transformers' own modules.",
        "- **Tiny model:** with random weights, its greedy tokens in float32 equal transformers'.",
        "",
        "| family | batched | template | size | tiny model | real weights |",
        "|---|---|---|---|---|---|",
        *map(row, yaml.safe_load((ROOT / "tests/families.yaml").read_text())),
    ]
    return "\n".join(lines) + "\n"


def generated_files() -> dict[Path, str]:
    files = {
        ROOT / "docs/resources.md": resources_page(),
        ROOT / "docs/models.md": models_page(),
        ROOT / "docs/troubleshooting.md": troubleshooting_page(),
    }
    for resource in KINDS.values():
        # Through JSON, so that YAML finds no shared objects to write as anchors.
        definition = json.loads(json.dumps(custom_resource_definition(resource)))
        text = f"# {NOTICE}\n" + yaml.safe_dump(definition, sort_keys=False, width=110)
        for folder in ("crds", "helm/modelyard/definitions"):
            files[ROOT / folder / f"{resource.plural}.yaml"] = text
    return files


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
