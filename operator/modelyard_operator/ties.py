"""Which objects must be planned together: those that share a tie, directly or through others."""

from modelyard import ModelDeployment, ModelImport
from modelyard.labels import MODEL, WORKLOAD
from modelyard_operator.manifests.names import label_value, service_name
from modelyard_operator.observed.children import Claim, Job, Service, Slice, Workload
from modelyard_operator.observed.pods import Complaint, Pod

Ties = frozenset[str]


def _model(name: str) -> str:
    return f"model/{label_value(name)}"


def ties(view: object) -> Ties:
    """Uids stand for themselves."""
    found: set[str | None] = set()
    if isinstance(view, ModelImport):
        found = {view.metadata.uid, _model(view.metadata.name)}
    elif isinstance(view, ModelDeployment):
        found = {
            view.metadata.uid,
            f"service/{service_name(view.metadata.name)}",
            *map(_model, view.spec.model_refs),
        }
    elif isinstance(view, Complaint):
        found = {view.about}
    elif isinstance(view, Job | Workload | Service | Slice | Pod) or (
        isinstance(view, Claim) and view.is_ours
    ):
        labels = view.id.labels
        found = {view.id.uid, *view.id.owners, labels.get(MODEL) and _model(labels[MODEL])}
        found.add(labels.get(WORKLOAD) and f"workload/{labels[WORKLOAD]}")
        if isinstance(view, Service):
            found.add(f"service/{view.id.name}")
        if isinstance(view, Workload):
            found |= {f"workload/{view.id.name}", *map(_model, filter(None, view.imports))}
    return frozenset(filter(None, found))
