import asyncio
import time

import pytest

from modelyard_gateway.catalog import DEPLOYMENTS, Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.demand import Demand
from modelyard_gateway.holding import RequestHolder
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.settings import Settings
from modelyard_gateway.splitting import Destination

ASLEEP = {
    "metadata": {"name": "chat", "namespace": "team", "uid": "1"},
    "spec": {"modelRef": "model", "autoscaling": {"minReplicas": 0}},
    "status": {
        "phase": "Ready",
        "gatewayURL": "http://gateway/team/v1",
        "workload": "model-1",
        "conditions": [
            {
                "type": "Ready",
                "status": "True",
                "reason": "Sleeping",
                "message": "",
                "lastTransitionTime": "2026-01-01T00:00:00Z",
            }
        ],
    },
}


@pytest.mark.parametrize("turns", range(4))
def test_a_caller_who_leaves_just_as_its_model_changes_is_no_longer_held(turns):
    async def leave():
        catalog = Catalog()
        catalog.observe(DEPLOYMENTS, ASLEEP)
        holder = RequestHolder(catalog, None, KnownKeys(None), Demand(), Settings())
        to, client = Destination(catalog.model("team", "chat")), Client(False, "", ())
        held = asyncio.create_task(holder.replicas(to, client, 0, time.monotonic() + 0.5, has_fallback=False))
        await asyncio.sleep(0.01)
        catalog.observe(DEPLOYMENTS, ASLEEP)
        for _ in range(turns):
            await asyncio.sleep(0)
        held.cancel()
        await asyncio.wait([held])
        return held.cancelled()

    assert asyncio.run(leave())
