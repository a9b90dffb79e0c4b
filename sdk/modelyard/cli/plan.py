import secrets
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from itertools import product

import click

from modelyard import ModelImport
from modelyard.cli import importing, options
from modelyard.cli.output import for_program, note, table
from modelyard.cli.settings import resources_for
from modelyard.cluster import Cluster, ResourceStatus, recipes
from modelyard.cluster.installation import GpuSettings, all_nodes, gpu_settings
from modelyard.errors import ClusterError, DeploymentError, ModelError
from modelyard.quantities import parse_size, readable_size
from modelyard.resources.model_import import ModelFacts
from modelyard.resources.pod import PodSettings
from modelyard.resources.reasons import Reason
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config, Device
from modelyard.tasks import Task
from modelyard_common import sizing
from modelyard_common.engines import needs_vllm
from modelyard_common.fitting import Wanted, choose_gpu, fit
from modelyard_common.nodes import Node

INSPECTION_SECONDS = 900
MOST_NAMED = 3
DEVICES: tuple[Device, ...] = ("gpu", "cpu")


def _in_cluster(model: ModelImport, cluster: Cluster) -> ModelFacts:
    """Inspects the model with a temporary ModelImport. With perPod, that downloads no weights."""
    spec = model.spec.to_json() | {"storage": {"perPod": True}}
    probe = cluster.apply(recipes.import_of(name=f"plan-{secrets.token_hex(4)}", **spec))
    note(f"The cluster reads the model's headers, as the short-lived ModelImport {probe.metadata.name}.")
    try:
        with suppress(DeploymentError):
            cluster.wait(probe, INSPECTION_SECONDS, _stop_if_unreachable)
        status = cluster.status(probe)
    finally:
        cluster.delete(probe)
    # The facts are there even if the import failed, as when the model needs remote code.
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


def _variants(wanted: Wanted) -> list[Config]:
    facts, config = wanted.facts, wanted.with_engine("cpu", offers_vllm=False).config
    dtypes = dict.fromkeys([config.dtype, "float32", "bfloat16", "float16"])
    pairs = list(product(dtypes, ["none"]))
    if facts.task is Task.TEXT2TEXT and facts.linear_parameters and config.engine == "builtin":
        pairs += product([config.dtype], ["int8", "int4"])
    return [wanted.config.model_copy(update={"dtype": dtype, "quantization": kind}) for dtype, kind in pairs]


def _option(
    asked: Wanted, pod: PodSettings, nodes: list[Node] | None, resource: str, offers_vllm: bool
) -> Json:
    option: Json = {"dtype": asked.config.dtype, "quantization": asked.config.quantization}
    for device in DEVICES:
        wanted = asked.with_engine(device, offers_vllm=offers_vllm)
        gpu = (choose_gpu(wanted, pod, nodes or [], resource) if device == "gpu" else None) or sizing.ANY_GPU
        config, needs = fit(wanted, device, gpu)
        sizes = sizing.Sizes(wanted.facts, config, device, gpu, needs.gpus)
        option[device] = needs.to_json() | {
            "nodes": None
            if nodes is None
            else [
                one.name for one in nodes if one.admits(pod, needs, resource) and (needs.gpus or not one.pool)
            ],
            "engine": config.engine,
            "maxTotalTokens": config.max_total_tokens,
            "weightBytes": round(sizes.weights),
            "cacheBytes": sizes.cache,
        }
    return option


def _size(size: str) -> str:
    return readable_size(parse_size(size))


def _vram(needs: Json) -> str:
    return (f"{needs['gpus']} x " if needs["gpus"] > 1 else "") + _size(needs["vram"])


def _named(nodes: list[str] | None) -> str:
    if not nodes:
        return "?" if nodes is None else "none"
    return ", ".join(nodes[:MOST_NAMED]) + (
        f" and {len(nodes) - MOST_NAMED} more" if len(nodes) > MOST_NAMED else ""
    )


def _text_rows(facts: ModelFacts, engine: str, choices: list[Json]) -> Json:
    if not (features := facts.features):
        return {}
    is_builtin, changes_engine = engine == "builtin", any(one["gpu"]["engine"] != engine for one in choices)
    prompted = "no format of its own, so the prompt describes <tool_call> tags"
    batching = "yes" + (", with no prefix cache" if is_builtin and facts.state_bytes else "")
    batching += (
        f", up to {features.batched_tokens:,} tokens" if is_builtin and features.batched_tokens else ""
    )
    unpacked = (
        f", which unpacks the {facts.quantization} weights" if facts.quantization and is_builtin else ""
    )
    return {
        "Engine": f"vllm, since only that serves {facts.quantization}"
        if needs_vllm(facts.quantization)
        else engine + unpacked + ", or builtin with a quantization below" * changes_engine,
        "Chat": "yes" if features.chat else "no template: set chatTemplate",
        "Tool calls": features.chat and (features.tool_format or prompted),
        "Reasoning": features.reasoning_format or "no",
        "Images": "yes" if features.images else "no",
        "Batching": f"no, since {features.why_serial}" if is_builtin and features.why_serial else batching,
    }


def _show(address: str | None, facts: ModelFacts, engine: str, choices: list[Json]) -> None:
    on_gpu, on_cpu = (choices[0][device]["maxTotalTokens"] if choices else 0 for device in DEVICES)
    about = {
        "Model": address,
        "Revision": facts.revision,
        "Task": facts.task,
        "Parameters": facts.parameters and f"{facts.parameters:,}",
        "Download": readable_size(facts.total_bytes),
        "Tokens": facts.context_tokens
        and f"{on_gpu:,} on a GPU and {on_cpu:,} on a CPU, of the model's {facts.context_tokens:,}",
        **_text_rows(facts, engine, choices),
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
            *(_vram(one["gpu"]), _size(one["gpu"]["memory"]), _named(one["gpu"]["nodes"])),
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

    REPO may be a local folder. A node fits if the pod could run there with nothing else on it.
    """
    model, deployment = resources_for(importing.source_or_folder(repo), settings)
    cluster, nodes, gpus = None, None, GpuSettings()
    try:
        api = (cluster := options.open_cluster()).api
        gpus = gpu_settings(api) or gpus
        nodes = gpus.possible_nodes(all_nodes(api))
    except ClusterError as error:
        cluster = cluster if error.status == HTTPStatus.FORBIDDEN else None
        note(f"The nodes are not known. {error}")
    facts = _inspect(model, None if model.spec.source.volume else cluster)
    wanted = Wanted.of(facts, deployment.spec)
    resource, offers_vllm = gpus.resource, gpus.has_vllm
    if needs_vllm(facts.quantization):
        wanted = replace(wanted, config=wanted.config.model_copy(update={"engine": "vllm"}))
    engine = wanted.with_engine("gpu", offers_vllm=offers_vllm).config.engine
    variants = [] if facts.task is Task.ADAPTER else _variants(wanted)
    pod, address = deployment.spec.pod or PodSettings(), model.spec.source.address or repo
    choices = [_option(replace(wanted, config=one), pod, nodes, resource, offers_vllm) for one in variants]
    if not for_program({"source": address, **facts.to_json(), "engine": engine, "options": choices}):
        _show(address, facts, engine, choices)
