"""How the operator tells a workload's running pods their adapters and checks, and what they report back.

The operator writes Served to a ConfigMap, and reads a ServedReport from each pod's metrics port.
"""

from pydantic import Field

from modelyard.resources.checks import Check
from modelyard.resources.schema import Schema
from modelyard_common.launch import Failure, Trust

# The path of the file that holds Served. It is no spec field, so that an older server ignores it.
SERVED_VARIABLE = "MODELYARD_SERVED"
SERVED_PATH = "/served"
CHANGED = (
    "The files of the adapter {name} have changed since other pods copied them. "
    "Put the new ones in a folder of their own, and import that."
)


class AdapterVersion(Schema):
    """An adapter's name with one set of files."""

    id: str
    name: str
    # The ModelImport, its PVC unless it has `perPod` storage, and the folder on that volume.
    model: str
    claim: str | None = None
    path: str = ""


class CheckRun(Schema):
    """The checks of the base model, or of an adapter. With no checks, an adapter only has to load."""

    id: str
    checks: tuple[Check, ...] = ()
    adapter: AdapterVersion | None = None


class Served(Schema):
    # A hash of the other fields.
    id: str = ""
    # The adapters that answer to their names.
    adapters: tuple[AdapterVersion, ...] = ()
    # The runs that have no result yet, and the ids of those that have passed.
    runs: tuple[CheckRun, ...] = ()
    passed: tuple[str, ...] = ()
    # By a run's id. A failed run is not repeated, unless the Deployment gets another uid than this.
    failed: dict[str, Failure] = Field(default_factory=dict)
    workload_uid: str = ""
    # By an open run's id: why a pod lacked its adapter when it last tried. Such a run wakes no model.
    stalled: dict[str, Failure] = Field(default_factory=dict)
    # By a served version's id: the hash of the files that passed. A folder on a user's volume may change.
    fingerprints: dict[str, str] = Field(default_factory=dict)
    # By the id of a version, or of a model's PVC: where to copy its files from, while a pod lacks them.
    urls: dict[str, str] = Field(default_factory=dict)
    # For pods that take orders from the operator.
    operator: Trust | None = None

    @property
    def versions(self) -> dict[str, AdapterVersion]:
        """The versions that a pod should have, by id."""
        candidates = (one.adapter for one in self.runs if one.adapter)
        return {one.id: one for one in (*self.adapters, *candidates)}


class ServedReport(Schema):
    # The id of the Served that the pod follows.
    follows: str = ""
    # The ids of that Served's adapters.
    adapters: tuple[str, ...] = ()
    # By a version's id: the hash of the pod's copy.
    fingerprints: dict[str, str] = Field(default_factory=dict)
    # The ids of the versions whose files the pod does not need any more.
    copied: tuple[str, ...] = ()
    # By a version's id: why the pod does not have it.
    problems: dict[str, Failure] = Field(default_factory=dict)
    # The ids of the runs that have passed in this pod, and the failures of others.
    passed: tuple[str, ...] = ()
    failed: dict[str, Failure] = Field(default_factory=dict)

    def is_complete(self, served: Served) -> bool:
        """Whether the pod has nothing left to do."""
        has_run = all(one.id in self.passed or one.id in self.failed for one in served.runs)
        has_read = served.versions.keys() <= set(self.copied) & {*self.fingerprints, *self.problems}
        return self.follows == served.id and has_run and has_read
