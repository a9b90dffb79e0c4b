"""Puts each tool result beside its call.

Most chat templates write no ids, so a model pairs calls and results by their order alone. Providers refuse a
call with no result, and a result with no call.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from modelyard.resources.schema import Json
from modelyard_serving.text.chat.turns import as_parts

NO_RESULT = "[This call has given no result.]"


@dataclass
class _Exchange:
    """An assistant turn, and all turns that follow it before the next one."""

    assistant: Json | None
    rest: list[Json] = field(default_factory=list)

    @property
    def calls(self) -> list[Json]:
        return self.assistant.get("tool_calls", []) if self.assistant else []


def _exchanges(turns: Iterable[Json]) -> list[_Exchange]:
    exchanges = [_Exchange(None)]
    for turn in turns:
        last = exchanges[-1]
        if turn["role"] != "assistant":
            last.rest.append(turn)
        elif last.assistant and last.calls and not last.rest:
            # Some clients store each call of one reply as a message of its own.
            last.assistant = (
                turn
                | last.assistant
                | {
                    "content": last.assistant["content"] + turn["content"],
                    "tool_calls": last.calls + turn.get("tool_calls", []),
                }
            )
        else:
            exchanges.append(_Exchange(turn))
    return exchanges


def _places(calls: list[Json], results: list[Json], known_ids: Mapping[str, str]) -> list[int | None]:
    """For each result, the index of its call."""
    # If a client has shortened or replaced the ids, only the order can pair results with calls.
    has_own_ids = len(results) == len(calls) and not any(
        one.get("tool_call_id") in known_ids for one in results
    )
    ids = [None if has_own_ids else result.get("tool_call_id") for result in results]
    places: list[int | None] = [None] * len(results)
    # A plain dict finds its first key only after passing all that were deleted.
    unanswered = OrderedDict(enumerate(calls))
    by_id, by_name = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for place, call in enumerate(calls):
        by_id[call["id"]].append(place)
        by_name[call["function"]["name"]].append(place)
    for number, id_ in enumerate(ids):
        if same_id := by_id.get(id_ or ""):
            # Calls may share an id, and one call may get several results.
            place = same_id.pop(0) if len(same_id) > 1 else same_id[0]
            places[number] = place
            unanswered.pop(place, None)
    # Iterators, so that each call is visited once: a history may have thousands of calls.
    unseen = {name: iter(own) for name, own in by_name.items()}
    for number, result in enumerate(results):
        if ids[number] is None and unanswered:
            named = (at for at in unseen.get(result.get("name", ""), ()) if at in unanswered)
            places[number] = place = next(named, next(iter(unanswered)))
            del unanswered[place]
    return places


def _as_user_turn(result: Json, names_by_id: Mapping[str, str]) -> Json:
    """Turns a tool result into a user turn, if its call is missing or lies in an earlier exchange."""
    id_ = result.get("tool_call_id", "")
    label = " ".join(filter(None, (names_by_id.get(id_) or result.get("name"), id_[:64])))
    opening = f"<tool_response>\nThe result of an earlier call ({label or 'unknown'}):"
    return {
        "role": "user",
        "content": [*as_parts(opening), *result["content"], *as_parts("</tool_response>")],
    }


def _after_calls(exchange: _Exchange, names_by_id: Mapping[str, str]) -> Iterator[Json]:
    results = [turn for turn in exchange.rest if turn["role"] == "tool"]
    places = iter(_places(exchange.calls, results, names_by_id))
    contents, others = dict[int, list[Json]](), []
    for turn in exchange.rest:
        if turn["role"] != "tool":
            others.append(turn)
        elif (place := next(places)) is None:
            others.append(_as_user_turn(turn, names_by_id))
        else:
            contents.setdefault(place, []).extend(turn["content"])
    for place, call in enumerate(exchange.calls):
        content = contents.get(place, as_parts(NO_RESULT))
        yield {
            "role": "tool",
            "content": content,
            "tool_call_id": call["id"],
            "name": call["function"]["name"],
        }
    yield from others


def _with_distinct_ids(calls: list[Json]) -> list[Json]:
    seen, distinct = set(), []
    for place, call in enumerate(calls):
        distinct.append(call | {"id": f"call{place}_{call['id']}"} if call["id"] in seen else call)
        seen.add(call["id"])
    return distinct


def with_results_in_order(turns: Iterable[Json]) -> list[Json]:
    """Gives each tool call exactly one result, in the calls' order, except for calls in the last turn."""
    ordered: list[Json] = []
    names_by_id: dict[str, str] = {}
    for exchange in _exchanges(turns):
        names_by_id |= {call["id"]: call["function"]["name"] for call in exchange.calls}
        following = list(_after_calls(exchange, names_by_id)) if exchange.rest else []
        if exchange.assistant and exchange.calls:
            calls = _with_distinct_ids(exchange.calls)
            for call, result in zip(calls, following, strict=False):
                result["tool_call_id"] = call["id"]
            ordered.append(exchange.assistant | {"tool_calls": calls})
        elif exchange.assistant:
            ordered.append(exchange.assistant)
        ordered += following
    return ordered
