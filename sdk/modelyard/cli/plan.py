import secrets
from contextlib import suppress
from http import HTTPStatus
from itertools import product

import click

from modelyard import ModelDeployment, ModelImport
from modelyard._internal import sizing
from modelyard._internal.nodes import Node
from modelyard.cli import importing, options
from modelyard.cli.output import for_program, note, table
from modelyard.cli.settings import resources_for
from modelyard.cluster import Cluster, ResourceStatus, recipes
from modelyard.cluster.installation import gpu_resource
from modelyard.errors import ClusterError, DeploymentError, ModelError
from modelyard.quantities import parse_size, readable_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.pod import PodSettings
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config, Device
from modelyard.tasks import Task

INSPECTION_SECONDS = 900
MOST_NAMED = 3
DEVICES: tuple[Device, ...] = ("gpu", "cpu")


def _in_cluster(model: ModelImport, cluster: Cluster) -> ModelFacts:
    """An import with perPod is inspected, and downloads nothing until a pod runs it."""
    spec = model.spec.to_json() | {"storage": {"perPod": True}}
    probe = cluster.apply(recipes.import_of(name=f"plan-{secrets.token_hex(4)}", **spec))
    note(f"The cluster reads the model's headers, as the short-lived ModelImport {probe.metadata.name}.")
    try:
        with suppress(DeploymentError):
            cluster.wait(probe, INSPECTION_SECONDS, _stop_if_unreachable)
        status = cluster.status(probe)
    finally:
        cluster.delete(probe)
    # Also of a model that it would refuse for its own code.
    if isinstance(found := status.resource, ModelImport) and found.status and found.status.inspection:
        return found.status.inspection.facts
    raise DeploymentError(str(status), status.reason)


def _stop_if_unreachable(status: ResourceStatus) -> None:
    if status.reason == Reason.HUB_UNREACHABLE:
        raise DeploymentError(str(status))


def _inspect(model: ModelImport, cluster: Cluster | None) -> ModelFacts:
    """Inspects on this machine if it can, since that is quicker and writes nothing to the cluster."""
    if cluster and (model.spec.source.secret_ref or model.spec.image or not importing.can_serve()):
        return _in_cluster(model, cluster)
    importing.need_serving_extra()
    try:
        return importing.inspect(model)
    except ModelError as error:
        if not (cluster and error.reason is Reason.HUB_UNREACHABLE):
            raise DeploymentError(f"{error.reason}: {error}", error.reason) from None
        return _in_cluster(model, cluster)


def _variants(facts: ModelFacts, config: Config) -> list[Config]:
    dtypes = dict.fromkeys([config.dtype, "float32", "bfloat16", "float16"])
    pairs = list(product(dtypes, ["none"]))
    if facts.task is Task.TEXT2TEXT and facts.linear_parameters and config.engine == "builtin":
        pairs += product([config.dtype], ["int8", "int4"])
    return [config.model_copy(update={"dtype": dtype, "quantization": kind}) for dtype, kind in pairs]


def _option(
    facts: ModelFacts, config: Config, deployment: ModelDeployment, nodes: list[Node] | None, resource: str
) -> Json:
    option: Json = {"dtype": config.dtype, "quantization": config.quantization}
    for device in DEVICES:
        needs = sizing.estimate(facts, config, device, deployment.spec.requirements)
        pod = deployment.spec.pod or PodSettings()
        fitting = (
            None if nodes is None else [node.name for node in nodes if node.admits(pod, needs, resource)]
        )
        option[device] = needs.to_json() | {"nodes": fitting}
    return option


def _size(size: str) -> str:
    return readable_size(parse_size(size))


def _named(nodes: list[str] | None) -> str:
    if not nodes:
        return "?" if nodes is None else "none"
    return ", ".join(nodes[:MOST_NAMED]) + (
        f" and {len(nodes) - MOST_NAMED} more" if len(nodes) > MOST_NAMED else ""
    )


def _show(address: str | None, facts: ModelFacts, config: Config, choices: list[Json]) -> None:
    about = {
        "Model": address,
        "Revision": facts.revision,
        "Task": facts.task,
        "Parameters": facts.parameters and f"{facts.parameters:,}",
        "Download": readable_size(facts.total_bytes),
        "Tokens": facts.context_tokens
        and f"{config.max_total_tokens:,} of the model's {facts.context_tokens:,}",
        "Own code": facts.needs_remote_code and Reason.REMOTE_CODE_NEEDED.meaning,
    }
    table((f"{title}:", value) for title, value in about.items() if value)
    if not choices:
        return
    click.echo()
    titles = (
        "DTYPE",
        "QUANTIZATION",
        "VRAM",
        "MEMORY",
        "GPU NODES THAT FIT",
        "MEMORY ON A CPU",
        "CPU NODES THAT FIT",
    )
    rows = (
        (
            *(one["dtype"], one["quantization"]),
            *(_size(one["gpu"]["vram"]), _size(one["gpu"]["memory"]), _named(one["gpu"]["nodes"])),
            *(_size(one["cpu"]["memory"]), _named(one["cpu"]["nodes"])),
        )
        for one in choices
    )
    table([titles, *rows])


@click.command()
@click.argument("repo")
@options.settings_option
@options.cluster_options
@options.output_option
def plan(repo: str, settings: tuple[str, ...]) -> None:
    """Says what a model needs and where it fits, before any download.

    A node fits if the pod could run there with nothing else on it.
    """
    model, deployment = resources_for(recipes.source_of(repo), settings)
    cluster, nodes, resource = None, None, ""
    try:
        api = (cluster := options.open_cluster()).api
        nodes, resource = (
            [Node.parse(raw) for raw in api.items("v1", "nodes", everywhere=True)],
            gpu_resource(api),
        )
    except ClusterError as error:
        cluster = cluster if error.status == HTTPStatus.FORBIDDEN else None
        note(f"The nodes are not known. {error}")
    facts = _inspect(model, cluster)
    config = sizing.effective_config(facts, deployment.spec.config)
    variants = [] if facts.task is Task.ADAPTER else _variants(facts, config)
    choices = [_option(facts, one, deployment, nodes, resource) for one in variants]
    if not for_program({"source": model.spec.source.address, **facts.to_json(), "options": choices}):
        _show(model.spec.source.address, facts, config, choices)
