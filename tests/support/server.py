"""`modelyard run`, as a user starts it."""

import json
import socket
import sys
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

import httpx2
import uvicorn
from anthropic import Anthropic
from openai import OpenAI
from prometheus_client import CollectorRegistry
from prometheus_client.parser import text_string_to_metric_families

from hack.processes import eventually, free_port, running
from modelyard.resources.settings import Config
from modelyard.tasks import APPS
from modelyard_common.launch import ServingSpec
from modelyard_common.sizing import effective_config
from modelyard_serving.importer.inspection.facts import inspect
from modelyard_serving.server.api import Lifecycle, create_api
from modelyard_serving.store.fingerprint import fingerprint
from modelyard_serving.store.folder import Folder
from modelyard_serving.task_app import app_class
from tests.support.image_packages import as_in_the_image
from tests.support.machine import ROOT
from tests.support.project import resource

MODELYARD = Path(sys.executable).with_name("modelyard")


@dataclass
class Server:
    process: Popen
    log: Path
    http: httpx2.Client

    @property
    def url(self):
        return str(self.http.base_url)

    @property
    def openai(self):
        return OpenAI(base_url=str(self.http.base_url.join("/v1")), api_key="unused", max_retries=0)

    @property
    def anthropic(self):
        return Anthropic(base_url=self.url, api_key="unused", max_retries=0)

    def status(self, path):
        assert self.process is None or self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get(path).status_code
        except httpx2.TransportError:
            return None

    def metric(self, *names):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        return sum(
            one.value
            for family in families
            for one in family.samples
            if one.name.removeprefix("modelyard_") in names
        )

    def batch_sizes(self, monkeypatch):
        """A list that gets each batch's size. Only for a server in this process."""
        sizes, compute = [], self.app.queue._compute
        monkeypatch.setattr(
            self.app.queue, "_compute", lambda items, *more: sizes.append(len(items)) or compute(items, *more)
        )
        return sizes

    def send(self, path, body):
        """Sends a request and never reads the answer."""
        content = json.dumps(body).encode()
        connection = socket.create_connection(("127.0.0.1", self.http.base_url.port))
        head = b"POST %b HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % (path.encode(), len(content))
        connection.sendall(head + content)
        return connection

    def lines(self, path, **body):
        response = self.http.post(path, json=body)
        assert response.status_code == 200, response.text
        return [json.loads(line) for line in response.text.removesuffix("\n").split("\n")]

    def complete(self, **body):
        return self.lines("/complete", **body)

    def post(self, path, **body):
        [answer] = self.lines(path, **body)
        return answer

    def refusal(self, path, **body):
        """The status, the field and the message."""
        response = self.http.post(path, json=body)
        assert response.is_error, response.text
        error = response.json()["error"]
        return response.status_code, error["param"], error["message"]


def _local_import(name, folder, **spec):
    return resource(
        "ModelImport", name, {"source": {"volume": {"claimName": "unused", "path": str(folder)}}, **spec}
    )


def local_manifest(model_folder, scratch, adapters=None, **config):
    documents = [_local_import("tiny", model_folder, config=config)]
    if adapters:
        listed = [{"name": name, "modelRef": name} for name in adapters]
        documents += [_local_import(name, folder) for name, folder in adapters.items()]
        documents.append(resource("ModelDeployment", "chat", {"modelRef": "tiny", "adapters": listed}))
    path = scratch / "manifest.json"
    path.write_text("\n---\n".join(map(json.dumps, documents)))
    return path


@contextmanager
def in_process(
    folder, app=None, fields=None, address=("127.0.0.1", 0), task=None, metrics_port=None, **config
):
    """Detects the task and serves it from a thread, which spares a test the seconds of importing torch."""
    facts, _ = inspect(Folder(folder), task, app)
    config = effective_config(facts, Config(**config))
    spec = ServingSpec(
        model="tiny", task=facts.task, folder=str(folder), config=config, app=app, **fields or {}
    )
    task_app = app_class(app or APPS[facts.task])(spec, CollectorRegistry())
    task_app.start()
    api = create_api(task_app, Lifecycle(loaded=True, fingerprint=fingerprint(spec)), metrics_port)
    more = [(address[0], metrics_port)] if metrics_port else []
    with (
        serving_asgi(api, address, *more) as url,
        httpx2.Client(base_url=url, timeout=120, trust_env=False) as http,
    ):
        server = Server(None, None, http)
        server.app = task_app
        yield server


@contextmanager
def serving_asgi(api, address=("127.0.0.1", 0), *more):
    with ExitStack() as stack:
        listener, *others = (stack.enter_context(socket.create_server(one)) for one in (address, *more))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        web = uvicorn.Server(
            uvicorn.Config(
                api,
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                timeout_graceful_shutdown=1,
            )
        )
        (thread := threading.Thread(target=web.run, args=([listener, *others],))).start()
        try:
            yield f"http://{address[0]}:{listener.getsockname()[1]}"
        finally:
            web.should_exit = True
            thread.join()


@contextmanager
def run(manifest, scratch, wait=True, flags=(), seconds=150, **variables):
    port, log = free_port(), scratch / "server.log"
    variables |= as_in_the_image(variables.get("PYTHONPATH"))
    command = [MODELYARD, "run", "-f", manifest, "--port", str(port), *flags]
    with (
        running(command, log, XDG_CACHE_HOME=str(scratch), **variables) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        server = Server(process, log, http)
        if wait:
            eventually(lambda: server.status("/readyz") == 200, seconds)
        yield server


@contextmanager
def hosted(example, provider, scratch, model=None):
    with serving_asgi(provider) as url:
        text = (ROOT / f"examples/{example}.yaml").read_text().replace("YOUR-KEY", f'"{provider.key}\\n"')
        text = text.replace(
            "      model: ", f"      baseURL: {url}\n      model: {f'{model} #' if model else ''}"
        )
        (manifest := scratch / "manifest.yaml").write_text(text)
        with run(manifest, scratch) as server:
            server.provider, server.is_claude = provider, example == "claude"
            yield server
            assert "secret-key" not in server.log.read_text()
            assert "Traceback" not in server.log.read_text()
