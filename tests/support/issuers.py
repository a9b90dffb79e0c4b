"""Issuers of tokens."""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec


class Issuer:
    def __init__(self, name):
        self.name = name
        self.rotate()

    def rotate(self):
        self._key, self._id = ec.generate_private_key(ec.SECP256R1()), secrets.token_hex(4)
        public = jwt.algorithms.ECAlgorithm.to_jwk(self._key.public_key(), as_dict=True)
        self.key_set = {"keys": [public | {"kid": self._id, "use": "sig"}]}

    def token(self, subject, audience="modelyard", seconds=3600, **more):
        claims = {"iss": self.name, "sub": subject, "aud": [audience], "exp": int(time.time()) + seconds}
        return jwt.encode(claims | more, self._key, "ES256", {"kid": self._id})

    def account_token(self, account, audience="modelyard", **more):
        return self.token(
            f"system:serviceaccount:{account.replace('/', ':')}", audience, **{"kubernetes.io": {}}, **more
        )


@contextmanager
def oidc_provider():
    """An issuer on loopback. It answers 503 while `is_down` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            discovery = {"issuer": issuer.name, "jwks_uri": f"{issuer.name}/keys"}
            self.send_response(503 if issuer.is_down else 200)
            self.end_headers()
            self.wfile.write(
                json.dumps(issuer.key_set if self.path.endswith("/keys") else discovery).encode()
            )

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        (issuer := Issuer(f"http://127.0.0.1:{server.server_port}/realm")).is_down = False
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield issuer
        server.shutdown()


# The API server of the Kubernetes in memory.
CLUSTER = Issuer("https://kubernetes.default.svc")
