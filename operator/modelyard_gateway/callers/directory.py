"""The ModelCallers of one namespace, by their credentials."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from modelyard import ModelCaller
from modelyard.resources.model_caller import ModelCallerSpec, ModelCallerStatus, Spent
from modelyard.resources.schema import Json
from modelyard_common.callers.bills import Rows, rows_of


@dataclass(frozen=True)
class Caller:
    namespace: str
    name: str
    uid: str
    created: str
    spec: ModelCallerSpec
    # What its status has of the latest month and day, and of each gateway's record.
    months: dict[str, Rows]
    last_day: Spent | None
    counted: dict[str, Rows]

    @classmethod
    def parse(cls, raw: Json) -> Self:
        stored = raw.get("status", {})
        recent = raw | {"status": stored | {"months": stored.get("months", [])[-1:]}}
        caller = ModelCaller.model_validate(recent, extra="ignore")
        metadata, status = caller.metadata, caller.status or ModelCallerStatus()
        return cls(
            metadata.namespace or "",
            metadata.name,
            metadata.uid or "",
            str(metadata.creation_timestamp),
            caller.spec,
            rows_of(status.months),
            status.last_day,
            rows_of(status.counted),
        )


@dataclass(frozen=True)
class Identity:
    """A caller, and the credential by which a client is known to be it."""

    caller: Caller
    # The key's name, or the entry of `serviceAccounts` or `groups`.
    key: str
    expires: datetime | None = None
    # A token's subject.
    subject: str | None = None


class Directory:
    def __init__(self) -> None:
        self.callers: dict[str, Caller] = {}
        # The names of the callers that have each credential.
        self._claimants = defaultdict[str, set[str]](set)

    def put(self, name: str, caller: Caller | None) -> None:
        for credential in before.spec.credentials if (before := self.callers.pop(name, None)) else ():
            self._claimants[credential].remove(name)
            if not self._claimants[credential]:
                del self._claimants[credential]
        if caller:
            self.callers[name] = caller
            for credential in caller.spec.credentials:
                self._claimants[credential].add(name)

    def _having(self, *credentials: str) -> list[tuple[Caller, str]]:
        """Oldest first."""
        found = [(self.callers[name], one) for one in credentials for name in self._claimants.get(one, ())]
        return sorted(found, key=lambda pair: (pair[0].created, pair[0].name, pair[1]))

    def by_key(self, sha256: str) -> list[Identity]:
        return [
            Identity(caller, key.name, key.expires)
            for caller, _ in self._having(f"sha256:{sha256}")[:1]
            for key in caller.spec.keys or ()
            if key.sha256.lower() == sha256
        ]

    def by_token(self, subject: str, *credentials: str) -> list[Identity]:
        return [Identity(caller, one, subject=subject) for caller, one in self._having(*credentials)]
