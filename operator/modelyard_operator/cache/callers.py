"""Indexes ModelCallers by their credentials, and notes which of them have usage to add up."""

from collections import defaultdict
from collections.abc import Iterator

from modelyard import ModelCaller
from modelyard_operator.cache.store import Change
from modelyard_operator.observed.kinds import Kind


def _seniority(caller: ModelCaller) -> tuple[str, str]:
    return str(caller.metadata.creation_timestamp), caller.metadata.name


class CallerIndex:
    def __init__(self) -> None:
        self.by_uid: dict[str, ModelCaller] = {}
        # The uids of the callers that have each credential, by namespace and credential.
        self._claimants: dict[tuple[str, str], set[str]] = defaultdict(set)
        # The uids of the callers whose usage has grown since they were last queued, oldest first.
        self.with_new_usage: dict[str, None] = {}

    def update(self, change: Change) -> None:
        if change.kind is Kind.USAGE and change.after:
            before, after = change.before.record.callers if change.before else {}, change.after.record.callers
            self.with_new_usage |= {uid: None for uid, rows in after.items() if rows != before.get(uid)}
        if change.kind is not Kind.CALLER:
            return
        if change.before:
            del self.by_uid[uid := change.before.metadata.uid]
            for key in ((change.namespace, one) for one in change.before.spec.credentials):
                self._claimants[key].discard(uid)
                if not self._claimants[key]:
                    del self._claimants[key]
        if change.after:
            self.by_uid[uid := change.after.metadata.uid] = change.after
            for credential in change.after.spec.credentials:
                self._claimants[change.namespace, credential].add(uid)

    def claimants(self, namespace: str, credential: str) -> list[ModelCaller]:
        """Oldest first."""
        return sorted(
            (self.by_uid[uid] for uid in self._claimants.get((namespace, credential), ())), key=_seniority
        )

    def sharing_with(self, change: Change) -> Iterator[str]:
        """The uids of the callers that have a credential which this one had or has."""
        for caller in filter(None, (change.before, change.after)):
            for credential in caller.spec.credentials:
                yield from self._claimants.get((change.namespace, credential), ())
