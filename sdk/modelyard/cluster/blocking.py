import os
import time
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from http import HTTPStatus
from typing import Any, ClassVar, Self, cast, overload

from pydantic.alias_generators import to_camel

from modelyard import ModelCaller, ModelDeployment, ModelImport, ModelRoute
from modelyard.clients.base import Client
from modelyard.clients.by_task import BLOCKING, Blocking, kind_for
from modelyard.cluster import callers as keys
from modelyard.cluster import recipes
from modelyard.cluster.api import AnyResource, Api
from modelyard.cluster.history import Revision, revisions, roll_back
from modelyard.cluster.reaching import served_task, way_to
from modelyard.cluster.redeploying import ACCESS_FIELDS, redeploy, reroute, unless_deleted
from modelyard.cluster.status import ResourceStatus
from modelyard.cluster.waiting import POLL_SECONDS, WAIT_SECONDS, Progress, Wait
from modelyard.errors import ModelyardError, ResourceNotFoundError
from modelyard.resources.envelope import GROUP
from modelyard.resources.manifest import AnyKind
from modelyard.resources.schema import Json
from modelyard.resources.settings import Config
from modelyard_common.kubeconfig import load_context

# A bare name is tried as a ModelDeployment first. A prefix such as `modelroute/` picks a kind.
Named = str | AnyKind
Settings = Mapping[str, Any] | Config | None
MOST_SUGGESTED = 20


class Cluster:
    """A client for one namespace: by default the kubeconfig context's, or else the current pod's."""

    def __init__(
        self,
        namespace: str | None = None,
        *,
        context: str | None = None,
        kubeconfig: str | os.PathLike[str] | None = None,
    ) -> None:
        self.api = Api(load_context(kubeconfig, context), namespace)
        self.namespace = self.api.namespace

    def apply(self, resource: AnyResource) -> AnyResource:
        """Creates or changes a resource in this namespace, and returns it as it is stored."""
        return unless_deleted(self.api.apply(resource))

    def import_model(
        self, source: str | Mapping[str, Any], *, name: str | None = None, **spec: Any
    ) -> ModelImport:
        """Applies a ModelImport. `source` is a repo, its URL, an s3:// folder, or `spec.source` itself."""
        return self.apply(recipes.import_of(source, name, **spec))

    def deploy(
        self, model: str | ModelImport, config: Settings = None, *, name: str | None = None, **spec: Any
    ) -> "Deployment":
        """Applies a ModelDeployment for `model`, which is an import, an import's name, or a repo.

        With no `name`, one is derived from the settings.
        An existing deployment keeps `api_key_secret_ref`, `require_caller` and `price`, unless they are None.
        """
        stored = self.api.find(ModelImport, model) if isinstance(model, str) and "/" not in model else None
        wanted = stored or (recipes.import_of(model) if isinstance(model, str) else model)
        # Validated before anything is written, so that a wrong config starts no download.
        deployment = recipes.deployment_of(wanted, config, name, **spec)
        if not (wanted.metadata.uid and self.api.find(ModelImport, wanted.metadata.name)):
            self.apply(wanted)
        unset = [
            (to_camel(field),)
            for field, value in spec.items()
            if value is None and to_camel(field) in ACCESS_FIELDS
        ]
        return Deployment(self, redeploy(self.api, deployment, unset).after.metadata.name)

    def route(
        self,
        name: str,
        targets: str | Mapping[str, int] | None = None,
        *,
        fallbacks: Sequence[str] = (),
        aliases: Sequence[str] = (),
    ) -> "Route":
        """Applies a ModelRoute to one deployment, or to several by weight. With no `targets`, looks it up."""
        if targets is None:
            return Route(self, self._get(f"modelroute/{name}").metadata.name)
        return Route(
            self, reroute(self.api, recipes.route_of(name, targets, fallbacks, aliases)).metadata.name
        )

    def create_key(self, caller: str, name: str, expires: datetime | timedelta | None = None) -> str:
        """Gives the ModelCaller a new key, and makes the caller if needed. Only the key's hash is stored."""
        return keys.create_key(self.api, caller, name, expires)

    def revoke_key(self, caller: str, name: str) -> None:
        keys.revoke_key(self.api, self._get(f"modelcaller/{caller}").metadata.name, name)

    def usage(self, month: str, caller: str | None = None, *, all_namespaces: bool = False) -> list[Json]:
        """The bill of a month such as 2026-12: requests, tokens and cost by caller, key and model."""
        found = self.api.all(ModelCaller, everywhere=all_namespaces)
        if not (chosen := [one for one in found if caller in (None, one.metadata.name)]) and caller:
            self._get(f"modelcaller/{caller}")
        return keys.bill(chosen, month)

    def deployment(self, name: str) -> "Deployment":
        return Deployment(self, self._get(f"modeldeployment/{name}").metadata.name)

    def history(self, name: str) -> list[Revision]:
        """The specs of a deployment or a route that have been Ready, oldest first."""
        return revisions(self.api, self.served(name).resource())

    def served(self, name: str) -> "Deployment | Route":
        """The deployment of that name, or else the route. A prefix such as modelroute/ picks the kind."""
        if "/" not in name and not self.api.find(ModelDeployment, name) and self.api.find(ModelRoute, name):
            return Route(self, name)
        found = self._get(name if "/" in name else f"modeldeployment/{name}")
        if not isinstance(found, ModelDeployment | ModelRoute):
            raise ModelyardError(f"{name} is neither a ModelDeployment nor a ModelRoute.")
        return (Route if isinstance(found, ModelRoute) else Deployment)(self, found.metadata.name)

    def rollback(self, name: str, to: int | None = None, *, keep_key: bool = True) -> "Deployment | Route":
        """Restores the revision `to`, or else the last other one. Replicas and access stay."""
        roll_back(self.api, (served := self.served(name)).resource(), to, keep_key)
        return served

    def _get(self, named: Named) -> AnyKind:
        text = named if isinstance(named, str) else f"{named.kind}/{named.metadata.name}"
        prefix, _, name = text.rpartition("/")
        spelt = prefix.lower().removesuffix(f".{GROUP}")
        every: list[type[AnyKind]] = [ModelDeployment, ModelImport, ModelRoute, ModelCaller]
        kinds = [one for one in every if spelt in ("", one.__name__.lower(), one.plural)]
        for kind in kinds:
            if found := self.api.find(kind, name):
                return found
        kind = (kinds or every)[0]
        known = [one.metadata.name for one in self.api.all(kind)]
        others = f"There are: {', '.join(known[:MOST_SUGGESTED])}." if known else "It has none."
        message = f"The namespace {self.namespace} has no {kind.__name__} called {name if kinds else text}."
        raise ResourceNotFoundError(f"{message} {others}", HTTPStatus.NOT_FOUND)

    def status(self, named: Named) -> ResourceStatus:
        if not isinstance(resource := self._get(named), ModelDeployment):
            return ResourceStatus.of(resource)
        model = self.api.find(ModelImport, resource.spec.model_ref)
        return ResourceStatus.of(self._get(resource), model)

    def wait(
        self, named: Named, timeout: float | None = WAIT_SECONDS, progress: Progress = True
    ) -> ResourceStatus:
        """Waits until the resource is ready. Raises DeploymentError with the cause if it has failed."""
        wait = Wait(partial(self.status, named), timeout, progress)
        while not (status := wait.step()):
            time.sleep(POLL_SECONDS)
        return status

    def delete(self, named: Named, *, with_import: bool = False) -> list[AnyKind]:
        """Deletes the resource, and returns what was deleted.

        With `with_import`, a deployment's imports and their files go too, unless
        another deployment uses them.
        """
        self.api.delete(resource := self._get(named))
        if not (with_import and isinstance(resource, ModelDeployment)):
            return [resource]
        others = (one for one in self.api.all(ModelDeployment) if one.metadata.uid != resource.metadata.uid)
        unused = set(resource.spec.model_refs).difference(*(one.spec.model_refs for one in others))
        imports = [one for one in self.api.all(ModelImport) if one.metadata.name in unused]
        for one in imports:
            self.api.delete(one)
        return [resource, *imports]

    def list(
        self,
        *,
        imports: bool = False,
        routes: bool = False,
        callers: bool = False,
        all_namespaces: bool = False,
    ) -> list[ResourceStatus]:
        """Lists the ModelDeployments, or else the kind that `imports`, `routes` or `callers` chooses."""
        if routes or callers:
            kind: type[AnyKind] = ModelRoute if routes else ModelCaller
            return [ResourceStatus.of(one) for one in self.api.all(kind, everywhere=all_namespaces)]
        models = {
            (one.metadata.namespace, one.metadata.name): one
            for one in self.api.all(ModelImport, everywhere=all_namespaces)
        }
        if imports:
            return [ResourceStatus.of(one) for one in models.values()]
        return [
            ResourceStatus.of(one, models.get((one.metadata.namespace, one.spec.model_ref)))
            for one in self.api.all(ModelDeployment, everywhere=all_namespaces)
        ]

    def close(self) -> None:
        self.api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Cluster({self.namespace!r} at {self.api.server})"


class _Served:
    _kind: ClassVar[str]

    def __init__(self, cluster: Cluster, name: str) -> None:
        self.cluster, self.name, self.reference = cluster, name, f"{self._kind}/{name}"

    @property
    def url(self) -> str | None:
        """The URL at which the model answers inside the cluster."""
        return self.status().url

    def status(self) -> ResourceStatus:
        return self.cluster.status(self.reference)

    def wait(self, timeout: float | None = WAIT_SECONDS, progress: Progress = True) -> Self:
        """Waits until the resource is ready. Raises DeploymentError with the cause if it has failed."""
        self.cluster.wait(self.reference, timeout, progress)
        return self

    def history(self) -> list[Revision]:
        return self.cluster.history(self.reference)

    def rollback(self, to: int | None = None, *, keep_key: bool = True) -> Self:
        self.cluster.rollback(self.reference, to, keep_key=keep_key)
        return self

    @overload
    def client(self, kind: type[Blocking], **options: Any) -> Blocking: ...
    @overload
    def client(self, kind: None = None, **options: Any) -> Any: ...
    def client(self, kind: type[Client] | None = None, **options: Any) -> Any:
        """Returns the client for the model's task. Pass `kind` to check and type the result."""
        url, http = way_to(status := self.status(), self.cluster.api)
        return kind_for(served_task(status), BLOCKING, kind)(url, **{"http": http, **options})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


class Deployment(_Served):
    _kind = "modeldeployment"

    def resource(self) -> ModelDeployment:
        """The ModelDeployment as the API server has it now."""
        return cast(ModelDeployment, self.cluster._get(self.reference))

    def delete(self, *, with_import: bool = False) -> None:
        self.cluster.delete(self.reference, with_import=with_import)


class Route(_Served):
    _kind = "modelroute"

    def resource(self) -> ModelRoute:
        """The ModelRoute as the API server has it now."""
        return cast(ModelRoute, self.cluster._get(self.reference))

    def delete(self) -> None:
        self.cluster.delete(self.reference)
