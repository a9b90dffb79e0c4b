"""One test's namespace: what a user does in it, and what a kubelet would."""

import json
from datetime import UTC, datetime

from hack.processes import eventually

FACTS = {
    "revision": "a" * 40,
    "task": "text2text",
    "parameters": 494_032_768,
    "dtype": "bfloat16",
    "weightBytes": 988_097_824,
    "totalBytes": 999_586_347,
    "contextTokens": 32768,
    "cacheValuesPerToken": 6144,
}


def resource(kind, name, spec):
    return {"apiVersion": "modelyard.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def ended(code, report=None, reason="Error"):
    now = datetime.now(UTC).strftime("%FT%TZ")
    return {
        "terminated": {
            "exitCode": code,
            "reason": reason,
            "message": json.dumps(report or {}),
            "finishedAt": now,
        }
    }


class Project:
    def __init__(self, cluster, namespace):
        self.cluster, self.namespace = cluster, namespace

    def kubectl(self, *arguments, **options):
        return self.cluster.run("kubectl", "--namespace", self.namespace, *arguments, **options)

    def create(self, plural, document):
        return self.cluster.request("POST", plural, self.namespace, json=document)

    def get(self, plural, name):
        return self.cluster.request("GET", plural, self.namespace, name)

    def list(self, plural, selector=""):
        items = self.cluster.request("GET", plural, self.namespace, params={"labelSelector": selector})[
            "items"
        ]
        return [item for item in items if "deletionTimestamp" not in item["metadata"]]

    def names(self, plural):
        return sorted(item["metadata"]["name"] for item in self.list(plural))

    def patch(self, plural, name, change):
        return self.cluster.patch(plural, self.namespace, name, change)

    def delete(self, plural, name):
        self.cluster.request("DELETE", plural, self.namespace, name, json={"propagationPolicy": "Background"})

    def add_import(self, name="model", **spec):
        spec = {"source": {"huggingFace": {"repo": "acme/chat"}}, **spec}
        self.create("modelimports", resource("ModelImport", name, spec))

    def add_deployment(self, name="chat", **spec):
        self.create("modeldeployments", resource("ModelDeployment", name, {"modelRef": "model", **spec}))

    def add_claim(self, name, mode):
        spec = {"accessModes": [mode], "resources": {"requests": {"storage": "1Gi"}}}
        self.create("persistentvolumeclaims", {"metadata": {"name": name}, "spec": spec})

    def add_quota(self, limits):
        self.create("resourcequotas", {"metadata": {"name": "tight"}, "spec": {"hard": limits}})
        eventually(lambda: self.get("resourcequotas", "tight")["status"].get("used"))

    def wait_for(self, plural, name, reason):
        """Returns the status, with the Ready condition's message added."""

        def reached():
            found = self.get(plural, name)
            status = found.get("status", {})
            for condition in status.get("conditions", []):
                current = condition["observedGeneration"] == found["metadata"]["generation"]
                if (condition["type"], condition["reason"], current) == ("Ready", reason, True):
                    return {**status, "message": condition["message"]}
            return None

        return eventually(reached)

    def new_pod(self, word):
        """Waits for a scheduled pod that has `word` in its name and has not been started."""

        def found():
            fresh = (pod for pod in self.list("pods") if "containerStatuses" not in pod["status"])
            # Nothing here copies, so the Job that serves a volume starts only when a test names it.
            fresh = (pod for pod in fresh if word or "-serve-" not in pod["metadata"]["name"])
            return next(
                (pod for pod in fresh if word in pod["metadata"]["name"] and pod["spec"].get("nodeName")),
                None,
            )

        return eventually(found)

    def report(self, pod, phase, state, last_state=None, ready=False, **more):
        container = {"name": "modelyard", "image": "", "imageID": "", "restartCount": 0, "ready": ready}
        status = {
            **more,
            "phase": phase,
            "conditions": [{"type": "Ready", "status": str(ready)}],
            "containerStatuses": [{**container, "state": state, "lastState": last_state or {}}],
        }
        self.patch("pods", f"{pod['metadata']['name']}/status", {"status": status})

    def finish(self, step, **facts):
        pod = self.new_pod(f"-{step}-")
        self.report(pod, "Succeeded", ended(0, {"facts": FACTS | facts}, "Completed"))
        return pod

    def imported(self, name="model", facts=None, **spec):
        self.add_import(name, **spec)
        for step in ("inspect", "download"):
            self.finish(step, **facts or {})
        return self.wait_for("modelimports", name, "Imported")

    def start_server(self, **status):
        return self.started(self.new_pod(""), **status)

    def started(self, pod, **status):
        before = [
            {
                "name": one["name"],
                "image": "",
                "imageID": "",
                "restartCount": 0,
                "ready": True,
                "state": ended(0),
            }
            for one in pod["spec"].get("initContainers", ())
        ]
        self.report(pod, "Running", {"running": {}}, ready=True, initContainerStatuses=before, **status)
        return pod

    def serving(self, name="chat", **spec):
        self.add_deployment(name, **spec)
        self.start_server()
        return self.wait_for("modeldeployments", name, "Serving")

    def events(self, reason):
        """The messages, oldest first."""
        found = (one for one in self.list("events") if one["reason"] == reason)
        return [one["message"] for one in sorted(found, key=lambda one: one["eventTime"])]

    def routed_to(self, service="chat"):
        return self.get("services", service)["spec"]["selector"]["modelyard.dev/workload"]


def spec_of(pod):
    variables = {one["name"]: one.get("value") for one in pod["spec"]["containers"][0]["env"]}
    return json.loads(variables["MODELYARD_SPEC"])
