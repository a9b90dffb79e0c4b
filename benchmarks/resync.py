"""What a resync costs the gateway, with many models and routes on a real control plane."""

import argparse
import time
from contextlib import ExitStack

import httpx2

from benchmarks.cluster import NAMESPACE, SOURCE, apply, operated_cluster
from benchmarks.scale import DEPLOYMENTS_PER_IMPORT, deploy, settle
from benchmarks.servers import cpu_seconds, peak_mebibytes
from hack.components import Gateway

RESYNC_SECONDS, RESYNCS = 20, 5


def _slowest_answer(http: httpx2.Client, seconds: float) -> float:
    slowest, end = 0.0, time.monotonic() + seconds
    while time.monotonic() < end:
        slowest = max(slowest, http.get("/v1/models/absent").elapsed.total_seconds())
        time.sleep(0.01)
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployments", type=int, default=1000)
    deployments = parser.parse_args().deployments
    imports, routes = deployments // DEPLOYMENTS_PER_IMPORT, deployments // 2
    with operated_cluster(imports) as (cluster, operator), ExitStack() as stack:
        for number in range(imports):
            apply(cluster, "ModelImport", f"model-{number}", SOURCE)
        for number in range(deployments):
            deploy(cluster, number, imports)
        settle(operator, imports + deployments)
        for number in range(routes):
            targets = [{"name": f"chat-{2 * number + one}"} for one in (0, 1)]
            apply(cluster, "ModelRoute", f"route-{number}", {"targets": targets})
        settle(operator, imports + deployments + routes)
        operator.kill()
        stack.callback((gateway := Gateway(cluster, "127.0.9.1", resyncSeconds=RESYNC_SECONDS)).kill)
        gateway.start()
        http = stack.enter_context(httpx2.Client(base_url=f"{gateway.url}/{NAMESPACE}", trust_env=False))
        # The gateway keeps a record for each route that has been used.
        for number in range(routes):
            assert http.get(f"/routes/route-{number}/healthz").status_code != 404
        before = cpu_seconds(gateway.process.pid)
        # The API server ends each watch a second after the resync is due.
        time.sleep(RESYNCS * (RESYNC_SECONDS + 1))
        seconds = (cpu_seconds(gateway.process.pid) - before) / RESYNCS
        slowest = _slowest_answer(http, 2 * RESYNC_SECONDS)
        print(f"One resync: {seconds:.2f} s of CPU. Slowest answer meanwhile: {slowest:.2f} s.")
        print(f"Peak: {peak_mebibytes(gateway.process.pid)} MiB.")


if __name__ == "__main__":
    main()
