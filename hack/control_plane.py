"""A real control plane on loopback. It has no kubelet: tests play that part."""

import json
import ssl
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2

from hack.processes import eventually, free_port, running, self_signed
from modelyard.resources.schema import Json

ROOT = Path(__file__).parents[1]
TOOLS = ROOT / ".sandbox/tools/bin"
TOKEN = "test-admin"
GROUPS = {
    "modelimports": "/apis/modelyard.dev/v1alpha1",
    "modeldeployments": "/apis/modelyard.dev/v1alpha1",
    "modelroutes": "/apis/modelyard.dev/v1alpha1",
    "modelcallers": "/apis/modelyard.dev/v1alpha1",
    "deployments": "/apis/apps/v1",
    "controllerrevisions": "/apis/apps/v1",
    "poddisruptionbudgets": "/apis/policy/v1",
    "networkpolicies": "/apis/networking.k8s.io/v1",
    "endpointslices": "/apis/discovery.k8s.io/v1",
    "jobs": "/apis/batch/v1",
    "storageclasses": "/apis/storage.k8s.io/v1",
}


@dataclass
class Cluster:
    folder: Path
    url: str
    http: httpx2.Client

    def kubeconfig(self, name: str = "admin", token: str = TOKEN) -> Path:
        path = self.folder / f"{name}.kubeconfig"
        server = {"server": self.url, "certificate-authority": str(self.folder / "apiserver.crt")}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": name}}],
            "current-context": "test",
        }
        if not path.exists():
            path.write_text(json.dumps(config))
            path.chmod(0o600)
        return path

    def run(
        self, tool: str, *arguments: str, stdin: str | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        variables = {"KUBECONFIG": str(self.kubeconfig()), "HOME": str(self.folder)}
        done = subprocess.run(
            [TOOLS / tool, *arguments], input=stdin, capture_output=True, text=True, env=variables
        )
        assert not (check and done.returncode), done.stderr
        return done

    def request(
        self,
        method: str,
        plural: str,
        namespace: str | None = None,
        name: str | None = None,
        media: str = "application/json",
        **options: Any,
    ) -> Any:
        parts = [GROUPS.get(plural, "/api/v1"), namespace and f"namespaces/{namespace}", plural, name]
        response = self.http.request(
            method, "/".join(filter(None, parts)), headers={"Content-Type": media}, **options
        )
        if response.status_code == 404:
            return None
        assert response.is_success, response.text
        return response.json()

    def patch(self, plural: str, namespace: str | None, name: str, change: Json) -> Any:
        return self.request("PATCH", plural, namespace, name, "application/merge-patch+json", json=change)

    def add_storage(self, name: str, homes: Sequence[str | None], *, default: bool = False) -> None:
        """A class with a volume for each of `homes`: the node that it belongs to, or None for any."""
        metadata = {
            "name": name,
            "annotations": {"storageclass.kubernetes.io/is-default-class": str(default).lower()},
        }
        storage = {"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"}
        self.request("POST", "storageclasses", json={"metadata": metadata, **storage})
        for number, home in enumerate(homes):
            there = {
                "matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": [home]}]
            }
            volume = {
                "storageClassName": name,
                "capacity": {"storage": "100Gi"},
                "accessModes": ["ReadWriteOnce", "ReadWriteMany"],
                "hostPath": {"path": f"/volumes/{name}/{number}"},
                "nodeAffinity": home and {"required": {"nodeSelectorTerms": [there]}},
            }
            self.request(
                "POST", "persistentvolumes", json={"metadata": {"name": f"{name}-{number}"}, "spec": volume}
            )


def _answers(http: httpx2.Client) -> bool:
    try:
        return http.get("/readyz").is_success
    except httpx2.TransportError:
        return False


@contextmanager
def control_plane_process(folder: Path) -> Iterator[Cluster]:
    etcd, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    certificate, key = self_signed(folder / "apiserver")
    (folder / "tokens.csv").write_text(f"{TOKEN},admin,admin,system:masters\n")
    with ExitStack() as stack:

        def start(tool: str, **flags: object) -> None:
            arguments = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
            stack.enter_context(running([TOOLS / tool, *arguments], folder / f"{tool}.log"))

        start(
            "etcd",
            data_dir=folder / "etcd",
            listen_client_urls=etcd,
            advertise_client_urls=etcd,
            listen_peer_urls=peer,
        )
        start(
            "kube-apiserver",
            etcd_servers=etcd,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            endpoint_reconciler_type="none",
            secure_port=port,
            tls_cert_file=certificate,
            tls_private_key_file=key,
            token_auth_file=folder / "tokens.csv",
            authorization_mode="RBAC",
            service_cluster_ip_range="10.96.0.0/16",
            service_account_issuer="https://kubernetes.default.svc",
            service_account_key_file=key,
            service_account_signing_key_file=key,
            enable_admission_plugins="OwnerReferencesPermissionEnforcement",
            disable_admission_plugins="TaintNodesByCondition",
        )
        url = f"https://127.0.0.1:{port}"
        http = httpx2.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {TOKEN}"},
            verify=ssl.create_default_context(cafile=certificate),
            trust_env=False,
            timeout=30,
        )
        cluster = Cluster(folder, url, stack.enter_context(http))
        eventually(lambda: _answers(http), 60)
        shared = {
            "kubeconfig": cluster.kubeconfig(),
            "leader_elect": "false",
            "secure_port": 0,
            "kube_api_qps": 200,
            "kube_api_burst": 400,
        }
        # The lifecycle controller would evict the pods of nodes that send no heartbeat.
        controllers = "*,-node-lifecycle-controller"
        start(
            "kube-controller-manager",
            **shared,
            controllers=controllers,
            pvclaimbinder_sync_period="5s",
            flex_volume_plugin_dir=folder / "flex",
        )
        start("kube-scheduler", **shared)
        yield cluster
