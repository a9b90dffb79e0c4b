"""The HTTP session for kopf's requests. It is the only place that sees kopf's lists end or fail."""

from http import HTTPStatus

import aiohttp
import kopf
from yarl import URL

from modelyard.errors import ClusterError
from modelyard_common.apiserver import path_of
from modelyard_operator import metrics
from modelyard_operator.observed.kinds import Kind
from modelyard_operator.runtime.controller import Controller


class Sessions:
    """Opens kopf's sessions. After a 401, kopf asks for a new one and resumes its watches."""

    def __init__(self, controller: Controller) -> None:
        self._context, self._resync = controller.context, controller.resync
        self._watches = {
            (self._path(kind, scope), kind.label_selector): (kind, scope)
            for kind in Kind
            for scope in controller.settings.scopes(kind)
        }
        self._listing: set[tuple[Kind, str | None]] = set()

    def _path(self, kind: Kind, scope: str | None) -> str:
        return URL(self._context.server + path_of(kind.api_version, kind.plural, scope)).path

    def _follow_lists(self, url: URL) -> None:
        """Detects the end of a list: kopf opens the watch once it has delivered the list's last object."""
        if watch := self._watches.get((url.path, url.query.get("labelSelector"))):
            if "watch" not in url.query:
                self._listing.add(watch)
            elif watch in self._listing:
                self._listing.remove(watch)
                self._resync.list_now(*watch)

    async def _send(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        request.headers.update(self._context.headers())
        request.server_hostname = self._context.configuration.tls_server_name
        if request.method == "GET":
            self._follow_lists(request.url)
        else:
            metrics.WRITES.inc()
        errors = metrics.ERRORS.labels("watch" if request.method == "GET" else "write")
        with errors.count_exceptions():
            response = await send(request)
        if request.method == "GET" and not response.ok:
            errors.inc()
        # kopf would retry a 403 forever, and hold back all later events of that object.
        if request.method == "PATCH" and response.status == HTTPStatus.FORBIDDEN:
            response.release()
            raise ClusterError(f"The operator may not patch {request.url.path}.", response.status)
        return response

    def open(self) -> kopf.AiohttpSession:
        # No connection limit, since each watch holds a connection.
        connector = aiohttp.TCPConnector(limit=0, ssl=self._context.tls)
        session = aiohttp.ClientSession(
            connector=connector, proxy=self._context.proxy, middlewares=[self._send]
        )
        return kopf.AiohttpSession(server=self._context.server, aiohttp_session=session)
