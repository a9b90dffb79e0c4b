"""What the history of a ModelDeployment or a ModelRoute holds."""

from modelyard.resources.schema import Json, Schema

# The fields that a revision leaves out: scale, access, rate limits and price.
# Changing them creates no revision, and a rollback keeps their current values.
NOT_REVISED = (
    "replicas",
    "apiKeySecretRef",
    "requireCaller",
    "public",
    "limits",
    "price",
    "allowedNamespaces",
)


def revision_fields(spec: Json) -> Json:
    return {name: value for name, value in spec.items() if name not in NOT_REVISED}


class Revised(Schema):
    def as_revision(self) -> Json:
        """The fields that history compares, and that a rollback restores."""
        return revision_fields(self.model_dump(mode="json", exclude_unset=True, exclude_none=True))
