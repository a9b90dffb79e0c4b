"""Serves the playground on loopback, and passes its requests on with the kubeconfig's credentials."""

import json
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import click
import httpx2

from modelyard import ModelDeployment, ModelRoute, ModelyardError
from modelyard.cli import options
from modelyard.cli.output import note
from modelyard.cluster import Cluster
from modelyard.cluster.reaching import gateway_url, way_to, way_to_gateway
from modelyard.resources.schema import Json
from modelyard.wire.base import KEY_HEADER, TARGET_HEADER
from modelyard_common import playground
from modelyard_common.body_limits import LARGEST_AUDIO_BODY
from modelyard_common.playground.listing import entry, route_reason


class _Proxy(ThreadingHTTPServer):
    def __init__(self, port: int, url: str, http: Json, config: Callable[[], Json]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url, self.config, self.http = url, config, httpx2.Client(timeout=None, **http)
        self.hosts = {f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")}


class _Handler(BaseHTTPRequestHandler):
    server: _Proxy

    def _is_own(self) -> bool:
        """Whether the playground itself sent the request. No other page may borrow the credentials."""
        host, path = self.headers["Host"], unquote(self.path.partition("?")[0])
        is_same_site = self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        is_from_elsewhere = self.headers["Sec-Fetch-Site"] not in (None, "none", "same-origin")
        stays_inside = path.startswith("/") and ".." not in path.split("/")
        return host in self.server.hosts and is_same_site and not is_from_elsewhere and stays_inside

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _pass_on(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > LARGEST_AUDIO_BODY:
            return self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        # The model's key goes in its own header, since the API server consumes Authorization.
        key = self.headers[KEY_HEADER] or self.headers.get("Authorization", "").partition(" ")[2]
        sent = {
            "Content-Type": self.headers["Content-Type"],
            "Accept": self.headers["Accept"],
            KEY_HEADER: key,
        }
        headers, body = {name: one for name, one in sent.items() if one}, self.rfile.read(int(length))
        with self.server.http.stream(
            self.command, self.server.url + self.path, headers=headers, content=body
        ) as answer:
            kept = {
                name: answer.headers[name]
                for name in ("Content-Type", TARGET_HEADER)
                if name in answer.headers
            }
            # A pod's response must never run as a page of this origin.
            self._begin(
                answer.status_code,
                kept | {"Content-Security-Policy": "sandbox", "X-Content-Type-Options": "nosniff"},
            )
            for chunk in answer.iter_bytes():
                self.wfile.write(chunk)
        return None

    def do_GET(self) -> None:
        if not self._is_own():
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        try:
            if found := playground.page(self.path.partition("?")[0], self.server.config):
                self._begin(found.status, found.headers)
                self.wfile.write(found.content)
            else:
                self._pass_on()
        except ModelyardError as error:
            self._begin(HTTPStatus.BAD_GATEWAY, {"Content-Type": "application/json"})
            self.wfile.write(json.dumps({"message": str(error)}).encode())
        except httpx2.HTTPError as error:
            note(f"The cluster did not answer: {error!r}")
        except ConnectionError:
            self.close_connection = True

    do_POST = do_GET  # noqa: N815

    def log_message(self, format: str, *arguments: object) -> None:
        """Logs nothing, since the page polls every few seconds."""


def _reason(resource: ModelDeployment | ModelRoute) -> str:
    if isinstance(resource, ModelDeployment) and resource.status:
        return resource.status.pods_reason
    ready = resource.status.condition("Ready") if resource.status else None
    return ready.reason if ready else ""


def _listing(cluster: Cluster, kind: type[ModelDeployment | ModelRoute], name: str) -> Json:
    """The one model, as it is now."""
    if (found := cluster.api.find(kind, name)) is None:
        return {"models": []}
    id_, task, reason = found.metadata.uid or "", found.status.task if found.status else None, _reason(found)
    if isinstance(found, ModelDeployment):
        adapters = found.spec.adapter_names
        return {"models": [entry(f"deployments/{name}", id_, task, reason, adapters)]}
    near = [one.deployment for one in found.spec.targets if one.weight and not one.namespace]
    targets = [_reason(target) for one in near if (target := cluster.api.find(ModelDeployment, one))]
    return {"models": [entry(f"routes/{name}", id_, task, route_reason(reason, targets))]}


def _way(cluster: Cluster, name: str | None) -> tuple[str, Json, Callable[[], Json]]:
    if name:
        status = cluster.status(name)
        kind = ModelRoute if isinstance(status.resource, ModelRoute) else ModelDeployment
        return *way_to(status, cluster.api), partial(_listing, cluster, kind, status.name)
    return *way_to_gateway(gateway_url(cluster.api), cluster.api), lambda: {"namespace": cluster.namespace}


@click.command()
@click.argument("name", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="A free one when left out.")
@click.option("--open/--no-open", "opens", default=True, help="Whether to start the browser.")
@options.cluster_options
def ui(name: str | None, port: int, opens: bool) -> None:
    """Opens the playground for the namespace's models, or for the one that NAME names."""
    way = _way(options.open_cluster(), name)
    try:
        proxy = _Proxy(port, *way)
    except OSError as error:
        raise ModelyardError(f"cannot listen on port {port}: {error.strerror}; pass --port") from None
    click.echo(url := f"http://127.0.0.1:{proxy.server_port}/ui")
    note("Ctrl-C ends it.")
    if opens:
        webbrowser.open(url)
    with proxy, suppress(KeyboardInterrupt):
        proxy.serve_forever()
