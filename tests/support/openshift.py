"""Two of OpenShift's admission rules, for the sandbox: its range of uids, and its rule on EndpointSlices."""

import base64
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hack.processes import eventually, self_signed
from tests.support.sandbox import in_its_network, inside

FIRST_UID = 1000730000
UIDS = range(FIRST_UID, FIRST_UID + 10000)
ADMISSION = "admissionregistration.k8s.io/v1"
MAY_NAME_PODS = (
    "authorizer.group('discovery.k8s.io')"
    ".resource('endpointslices').subresource('restricted').namespace(request.namespace).check('create').allowed()"
)


def _admit(pod):
    """Refuses ids from outside the namespace's range, and gives a pod that has none the first of it."""
    context = pod["spec"].get("securityContext", {})
    for name in ("runAsUser", "fsGroup"):
        if context.get(name, FIRST_UID) not in UIDS:
            return {
                "allowed": False,
                "status": {"message": f"{name} must be in the range {UIDS[0]} to {UIDS[-1]}"},
            }
    ids = {"runAsUser": FIRST_UID, "fsGroup": FIRST_UID}
    patch = json.dumps([{"op": "add", "path": "/spec/securityContext", "value": ids | context}])
    return {"allowed": True, "patchType": "JSONPatch", "patch": base64.b64encode(patch.encode()).decode()}


class _Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(
            json.dumps(review | {"response": {"uid": request["uid"], **_admit(request["object"])}}).encode()
        )

    def log_message(self, *_):
        pass


def _rules(port, certificate):
    def named(kind, **fields):
        return {"apiVersion": ADMISSION, "kind": kind, "metadata": {"name": "openshift"}, **fields}

    def on(group, resource, *operations):
        return [
            {"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource], "operations": operations}
        ]

    hook = {
        "name": "restricted.example.com",
        "clientConfig": {
            "url": f"https://127.0.0.1:{port}",
            "caBundle": base64.b64encode(certificate).decode(),
        },
        "rules": on("", "pods", "CREATE"),
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    }
    policy = {
        "matchConstraints": {"resourceRules": on("discovery.k8s.io", "endpointslices", "CREATE", "UPDATE")},
        "validations": [{"expression": MAY_NAME_PODS, "message": "it needs endpointslices/restricted"}],
    }
    documents = [
        named("MutatingWebhookConfiguration", webhooks=[hook]),
        named("ValidatingAdmissionPolicy", spec=policy),
        named(
            "ValidatingAdmissionPolicyBinding",
            spec={"policyName": "openshift", "validationActions": ["Deny"]},
        ),
    ]
    return "".join(map(json.dumps, documents))


@contextmanager
def restricted_profile(folder):
    certificate, key = self_signed(folder / "webhook")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with in_its_network():
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Webhook)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever).start()
    rules, trial = (
        _rules(server.server_port, certificate.read_bytes()),
        ("run", "trial", "--image=none", "--dry-run=server"),
    )
    try:
        inside("kubectl", "create", "-f", "-", stdin=rules)
        eventually(lambda: str(FIRST_UID) in inside("kubectl", *trial, "-o=json"))
        yield
    finally:
        inside("kubectl", "delete", "--ignore-not-found", "-f", "-", stdin=rules)
        server.shutdown()
        server.server_close()
