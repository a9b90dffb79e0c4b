"""Cluster and Deployment for asyncio. API server calls run in a thread, where a login helper may block."""

# These methods take a timeout so that its error can quote the status, which asyncio.timeout cannot.
# ruff: noqa: ASYNC109

import asyncio
import os
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any, ClassVar, Self, overload

from modelyard import ModelImport
from modelyard.clients.base import AsyncClient
from modelyard.clients.by_task import AWAITED, Awaited, kind_for
from modelyard.cluster.api import AnyResource
from modelyard.cluster.blocking import Cluster, Named, Route, Settings
from modelyard.cluster.history import Revision
from modelyard.cluster.reaching import served_task, way_to
from modelyard.cluster.status import ResourceStatus
from modelyard.cluster.waiting import POLL_SECONDS, WAIT_SECONDS, Progress, Wait
from modelyard.resources.manifest import AnyKind
from modelyard.resources.schema import Json


class AsyncCluster:
    """Like Cluster, for asyncio."""

    def __init__(
        self,
        namespace: str | None = None,
        *,
        context: str | None = None,
        kubeconfig: str | os.PathLike[str] | None = None,
    ) -> None:
        self._cluster = Cluster(namespace, context=context, kubeconfig=kubeconfig)
        self.api, self.namespace = self._cluster.api, self._cluster.namespace

    async def apply(self, resource: AnyResource) -> AnyResource:
        return await asyncio.to_thread(self._cluster.apply, resource)

    async def import_model(
        self, source: str | Mapping[str, Any], *, name: str | None = None, **spec: Any
    ) -> ModelImport:
        return await asyncio.to_thread(self._cluster.import_model, source, name=name, **spec)

    async def deploy(
        self, model: str | ModelImport, config: Settings = None, *, name: str | None = None, **spec: Any
    ) -> "AsyncDeployment":
        deployed = await asyncio.to_thread(self._cluster.deploy, model, config, name=name, **spec)
        return AsyncDeployment(self, deployed.name)

    async def route(
        self,
        name: str,
        targets: str | Mapping[str, int] | None = None,
        *,
        fallbacks: Sequence[str] = (),
        aliases: Sequence[str] = (),
    ) -> "AsyncRoute":
        await asyncio.to_thread(self._cluster.route, name, targets, fallbacks=fallbacks, aliases=aliases)
        return AsyncRoute(self, name)

    async def create_key(self, caller: str, name: str, expires: datetime | timedelta | None = None) -> str:
        return await asyncio.to_thread(self._cluster.create_key, caller, name, expires)

    async def revoke_key(self, caller: str, name: str) -> None:
        await asyncio.to_thread(self._cluster.revoke_key, caller, name)

    async def usage(
        self, month: str, caller: str | None = None, *, all_namespaces: bool = False
    ) -> list[Json]:
        return await asyncio.to_thread(self._cluster.usage, month, caller, all_namespaces=all_namespaces)

    async def deployment(self, name: str) -> "AsyncDeployment":
        return AsyncDeployment(self, (await asyncio.to_thread(self._cluster.deployment, name)).name)

    async def history(self, name: str) -> list[Revision]:
        return await asyncio.to_thread(self._cluster.history, name)

    async def rollback(
        self, name: str, to: int | None = None, *, keep_key: bool = True
    ) -> "AsyncDeployment | AsyncRoute":
        served = await asyncio.to_thread(self._cluster.rollback, name, to, keep_key=keep_key)
        return (AsyncRoute if isinstance(served, Route) else AsyncDeployment)(self, served.name)

    async def status(self, named: Named) -> ResourceStatus:
        return await asyncio.to_thread(self._cluster.status, named)

    async def wait(
        self, named: Named, timeout: float | None = WAIT_SECONDS, progress: Progress = True
    ) -> ResourceStatus:
        wait = Wait(partial(self._cluster.status, named), timeout, progress)
        while not (status := await asyncio.to_thread(wait.step)):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        return status

    async def delete(self, named: Named, *, with_import: bool = False) -> list[AnyKind]:
        return await asyncio.to_thread(self._cluster.delete, named, with_import=with_import)

    async def list(
        self,
        *,
        imports: bool = False,
        routes: bool = False,
        callers: bool = False,
        all_namespaces: bool = False,
    ) -> list[ResourceStatus]:
        return await asyncio.to_thread(
            self._cluster.list, imports=imports, routes=routes, callers=callers, all_namespaces=all_namespaces
        )

    async def aclose(self) -> None:
        self._cluster.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


class _Served:
    _kind: ClassVar[str]

    def __init__(self, cluster: AsyncCluster, name: str) -> None:
        self.cluster, self.name, self.reference = cluster, name, f"{self._kind}/{name}"

    async def status(self) -> ResourceStatus:
        return await self.cluster.status(self.reference)

    async def wait(self, timeout: float | None = WAIT_SECONDS, progress: Progress = True) -> Self:
        await self.cluster.wait(self.reference, timeout, progress)
        return self

    async def history(self) -> list[Revision]:
        return await self.cluster.history(self.reference)

    async def rollback(self, to: int | None = None, *, keep_key: bool = True) -> Self:
        await self.cluster.rollback(self.reference, to, keep_key=keep_key)
        return self

    @overload
    async def client(self, kind: type[Awaited], **options: Any) -> Awaited: ...
    @overload
    async def client(self, kind: None = None, **options: Any) -> Any: ...
    async def client(self, kind: type[AsyncClient] | None = None, **options: Any) -> Any:
        url, http = way_to(status := await self.status(), self.cluster.api)
        return kind_for(served_task(status), AWAITED, kind)(url, **{"http": http, **options})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


class AsyncDeployment(_Served):
    """Like Deployment, for asyncio. It has no `url` property: read the URL from `status()`."""

    _kind = "modeldeployment"

    async def delete(self, *, with_import: bool = False) -> None:
        await self.cluster.delete(self.reference, with_import=with_import)


class AsyncRoute(_Served):
    """Like Route, for asyncio."""

    _kind = "modelroute"

    async def delete(self) -> None:
        await self.cluster.delete(self.reference)
