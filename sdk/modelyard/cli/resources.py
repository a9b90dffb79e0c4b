"""The `list`, `status` and `delete` commands."""

import click

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute
from modelyard.cli import options
from modelyard.cli.options import Exit
from modelyard.cli.output import for_program, note, table
from modelyard.cluster import ResourceStatus
from modelyard.resources.model_route import TargetStatus
from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.schema import Json


def _pairs(values: Json) -> str:
    return ", ".join(f"{key}={str(value)[:60]}" for key, value in values.items())


def _details(found: ResourceStatus) -> Json:
    """The fields that `status` shows. The first three are also the columns of `list`."""
    resource = found.resource
    if isinstance(resource, ModelImport):
        fields = resource.status.to_json() if resource.status else {}
        source = resource.spec.source
        return {
            "Source": source.address or next(iter(source.to_json())),
            **{name.title(): fields.get(name) for name in ("size", "progress", "revision", "parameters")},
        }
    if isinstance(resource, ModelRoute):
        spec, own = resource.spec, resource.status
        return {
            "Targets": _pairs({one.id: one.weight for one in spec.targets}),
            "Fallbacks": ", ".join(spec.fallbacks or ()) or None,
            "URL": found.url,
            "Gateway": own and own.gateway_url,
            "Names": ", ".join((own and own.names) or ()),
        }
    if isinstance(resource, ModelCaller):
        team, percent = resource.spec, resource.status and resource.status.budget_percent
        return {
            "Models": "all" if team.models is None else ", ".join(team.models) or "none",
            "Keys": ", ".join(one.name for one in team.keys or ()) or None,
            "Spent": None if percent is None else f"{percent}%",
            "Budget": team.budget and _pairs(team.budget.to_json()),
            "Limits": team.limits and _pairs(team.limits.to_json()),
            "Gateway": resource.status and resource.status.gateway_url,
        }
    status = resource.status
    return {
        "Model": resource.spec.model_ref,
        "Pods": f"{status.ready_replicas}/{status.replicas}" if status else None,
        "URL": found.url,
        "Gateway": status and status.gateway_url,
        "Adapters": status
        and ", ".join(
            one.name + f" ({one.reason})" * (one.reason != Reason.SERVING) for one in status.adapters or ()
        ),
        "Config": status and status.config and _pairs(status.config.to_json()),
        "Each pod": status and status.requirements and _pairs(status.requirements.to_json()),
    }


def _details_in_rollout(found: ResourceStatus) -> Json | None:
    """The fields to show during a rollout, each labelled with its workload. None if there is no rollout."""
    resource = found.resource
    if not (isinstance(resource, ModelDeployment) and resource.status and (new := resource.status.rollout)):
        return None
    details = _details(found)
    return {
        **{title: details[title] for title in ("URL", "Gateway")},
        "Serving workload": resource.status.workload,
        "Serving pods": details["Pods"],
        "Adapters": details["Adapters"],
        "Serving config": details["Config"],
        "New workload": new.workload or "none",
        "New model": details["Model"],
        "New task": found.task,
        "New pods": new.workload and f"{new.ready_replicas}/{new.replicas}",
        "New config": new.config and _pairs(new.config.to_json()),
        "Each new pod": details["Each pod"],
    }


def _counted(count: int, requests: int) -> str:
    return f"{count} ({count / requests:.1%})" if count else "0"


def _show_targets(route: ModelRoute) -> None:
    counted = {one.name: one for one in (route.status and route.status.targets) or ()}
    rows = [("TARGET", "REQUESTS", "ERRORS", "AT TOKEN LIMIT", "FIRST TOKEN", "P90")]
    for name in dict.fromkeys(one.id for one in (*route.spec.targets, *route.spec.fallback_targets)):
        one = counted.get(name) or TargetStatus(name=name, requests=0, errors=0, at_limit=0)
        median, p90 = (
            f"{ms} ms" if ms else "-" for ms in (one.first_token_median_ms, one.first_token_p90_ms)
        )
        rows.append(
            (
                name,
                str(one.requests),
                _counted(one.errors, one.requests),
                _counted(one.at_limit, one.requests),
                median,
                p90,
            )
        )
    click.echo()
    table(rows)


@click.command("list")
@click.option("--imports", is_flag=True, help="Lists the ModelImports in place of the ModelDeployments.")
@click.option("--routes", is_flag=True, help="Lists the ModelRoutes in their place.")
@click.option("--callers", is_flag=True, help="Lists the ModelCallers in their place.")
@click.option("-A", "--all-namespaces", is_flag=True, help="Looks in every namespace.")
@options.cluster_options
@options.output_option
def list_(imports: bool, routes: bool, callers: bool, all_namespaces: bool) -> None:
    """Lists the deployed models."""
    cluster = options.open_cluster()
    found = cluster.list(imports=imports, routes=routes, callers=callers, all_namespaces=all_namespaces)
    if for_program({"apiVersion": "v1", "kind": "List", "items": [one.resource.to_json() for one in found]}):
        return
    if not found:
        where = "any namespace" if all_namespaces else f"the namespace {cluster.namespace}"
        command = (
            "route NAME TARGET" if routes else "key create CALLER --name NAME" if callers else "deploy REPO"
        )
        note(f"There is none in {where}. Start with: modelyard {command}")
        return
    rows = [{"Namespace": one.resource.metadata.namespace} if all_namespaces else {} for one in found]
    for row, one in zip(rows, found, strict=True):
        row |= {
            "Name": one.name,
            "Phase": one.phase,
            **({} if callers else {"Task": one.task}),
            **dict(list(_details(one).items())[:3]),
        }
        row["Message"] = one.message
    table([[title.upper() for title in rows[0]], *(list(row.values()) for row in rows)])


@click.command()
@options.name_argument
@options.cluster_options
@options.output_option
def status(name: str) -> None:
    """Says how a model is doing. Exits with 0 only if it is ready.

    NAME is a ModelDeployment's, or else an import's, a route's or a caller's. A prefix such as modelroute/
    picks the kind.
    """
    found = options.open_cluster().status(name)
    if not for_program(found.resource.to_json()):
        rows = {found.kind: found.name, "Phase": found.phase, "Status": found}
        rows |= _details_in_rollout(found) or {"Task": found.task, **_details(found)}
        table((f"{title}:", value) for title, value in rows.items() if value)
        if isinstance(found.resource, ModelRoute):
            _show_targets(found.resource)
    if not found.ready:
        raise SystemExit(Exit.FAILED if found.phase is Phase.FAILED else Exit.NOT_READY)


@click.command()
@options.name_argument
@click.option(
    "--with-import", is_flag=True, help="Also deletes its files, unless another deployment uses them."
)
@options.cluster_options
@options.output_option
def delete(name: str, with_import: bool) -> None:
    """Deletes a deployment. Its downloaded files stay.

    NAME is a ModelDeployment's, or else an import's, a route's or a caller's. A prefix such as modelroute/
    picks the kind.
    """
    cluster = options.open_cluster()
    first, *imports = deleted = cluster.delete(name, with_import=with_import)
    if not for_program({"deleted": [{"kind": one.kind, "name": one.metadata.name} for one in deleted]}):
        for one in deleted:
            click.echo(f"Deleted {one.kind} {one.metadata.name}.")
    if isinstance(first, ModelCaller):
        note("Its bill has gone with it.")
    elif isinstance(first, ModelImport):
        if users := [
            one.metadata.name
            for one in cluster.api.all(ModelDeployment)
            if first.metadata.name in one.spec.model_refs
        ]:
            note(f"It stays for as long as these run it: {', '.join(users)}.")
    elif (
        isinstance(first, ModelDeployment)
        and not imports
        and cluster.api.find(ModelImport, model := first.spec.model_ref)
    ):
        why = (
            "Another deployment uses them."
            if with_import
            else f"To free them: modelyard delete modelimport/{model}"
        )
        note(f"The model's files stay. {why}")
