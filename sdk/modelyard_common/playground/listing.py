"""What the playground shows of a model or a route."""

import re
from collections.abc import Collection, Sequence

from modelyard.resources.reasons import Phase, Reason
from modelyard.resources.schema import Json

# The id of every model that requires a caller. The page sends those the key with which it reads the list.
CALLERS_ID = "callers"
MOODS = {Reason.SERVING: "ready", Reason.ROUTING: "ready", Reason.STANDBY: "ready", Reason.SLEEPING: "asleep"}
MOODS_OF_PHASES = {Phase.STOPPED: "paused", Phase.FAILED: "failed", Phase.TERMINATING: "failed"}


def route_reason(own: str, targets: Collection[str]) -> str:
    """A route is Routing whatever its targets do, but its callers wait for them."""
    if own != Reason.ROUTING or not targets:
        return own
    if Reason.WAKING in targets:
        return Reason.WAKING
    return Reason.SLEEPING if set(targets) == {Reason.SLEEPING} else own


def entry(path: str, id_: str, task: str | None, reason: str, adapters: Sequence[str] | None = ()) -> Json:
    """The page keeps a key under `id_`. With no `adapters`, it asks the model for them.

    The advice is the reason's general one, since a condition's message may tell what only the owner may know.
    """
    name = path.partition("/")[2]
    known = next((one for one in Reason if one == reason), None)
    if known is None:
        mood, advice = "busy", ""
    elif known in MOODS:
        mood, advice = MOODS[known], ""
    else:
        mood, advice = MOODS_OF_PHASES.get(known.phase, "busy"), known.meaning.replace("`", "")
        if known.phase in (Phase.FAILED, Phase.PENDING):
            advice += f" For the details, run: modelyard status {name}"
    words = re.sub(r"\B[A-Z]", lambda letter: f" {letter[0].lower()}", reason or Phase.PENDING)
    return {
        "name": name,
        "path": path,
        "id": id_,
        "task": task,
        "adapters": adapters,
        "state": "Paused" if known is Reason.SCALED_TO_ZERO else words,
        "mood": mood,
        "advice": advice,
    }
