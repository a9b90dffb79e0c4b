"""A pod's resource requests, as the scheduler counts them. CPU is in millicores."""

from collections import Counter

from modelyard.quantities import parse_millicores, parse_size
from modelyard.resources.schema import Json

# A stand-in resource name for the GPUs that come through Dynamic Resource Allocation.
CLAIMED_GPUS = "claimed GPUs"


def amounts(quantities: Json) -> Counter[str]:
    return Counter(
        {
            name: (parse_millicores if name == "cpu" else parse_size)(str(amount))
            for name, amount in quantities.items()
            if name in ("cpu", "memory") or "/" in name
        }
    )


def pod_requests(spec: Json) -> Counter[str]:
    """Containers and sidecars add up. An init container runs first, and so counts only if it is larger."""
    together, before = Counter[str](), Counter[str]()
    for part in ("initContainers", "containers"):
        for container in spec.get(part, []):
            own = amounts(container.get("resources", {}).get("requests", {}))
            if part == "containers" or container.get("restartPolicy") == "Always":
                together += own
            else:
                before |= own
    return (together | before) + amounts(spec.get("overhead", {}))
