"""What the operator and a pod say to each other about standby, on the pod's metrics port.

The operator long-polls a StandbyReport, and posts a signed Order.
"""

from typing import Annotated, Literal

from pydantic import Field

from modelyard.quantities import GIB, MIB
from modelyard.resources.schema import Schema

STANDBY_PATH = "/standby"
POLL_SECONDS = 10
# What a pod is taken to hold on standby until it has measured that: its process, and its CUDA context.
STANDBY_MEMORY, STANDBY_VRAM = 384 * MIB, 5 * GIB // 4

Amount = Annotated[int, Field(ge=0, lt=2**50)]
Seconds = Annotated[float, Field(ge=0, lt=10**9)]
Text = Annotated[str, Field(max_length=64)]


class StandbyReport(Schema):
    # A random id of the server's process, and a count of its changes.
    process: Text
    version: Amount = 0
    # Counts the orders that it has obeyed.
    turn: Amount = 0
    # `Awake` begins with the order to wake, and lasts until the memory is free again.
    state: Literal["Starting", "Awake", "Standby"] = "Starting"
    is_falling_asleep: bool = False
    # The memory of each GPU that it shares, by UUID.
    gpus: dict[Text, Amount] = Field(default_factory=dict, max_length=64)
    # What it holds on standby.
    memory: Amount = STANDBY_MEMORY
    vram: Amount = STANDBY_VRAM
    # None until the model is loaded. False for an own app that lacks the methods.
    can_sleep: bool | None = None
    open_requests: Amount = 0
    # How long it has waited for room, and how long it has had no request. None if it does not, or has one.
    waited_seconds: Seconds | None = None
    idle_seconds: Seconds | None = None
    # The least that its turn must still last while it is busy. None while it falls asleep or wakes.
    turn_seconds: Seconds | None = None


class Order(Schema):
    # `Sleep` is for an idle pod alone. `Pause` also stops requests.
    action: Literal["Wake", "Sleep", "Pause"]
    # That of the report on which it was decided. A late or repeated order does nothing.
    turn: int


def order_audience(namespace: str, address: str, process: str) -> str:
    return f"{namespace}/{address}/{process}"
