"""The API server as one namespace sees it, with Modelyard's resources as typed values."""

from typing import TypeVar

from modelyard.errors import ResourceNotFoundError
from modelyard.resources.envelope import API_VERSION
from modelyard.resources.manifest import AnyKind
from modelyard.resources.schema import Json
from modelyard_common.apiserver import ApiServer, path_of
from modelyard_common.kubeconfig import Context

# Differs from the operator's field manager, or an apply would drop the fields that the operator owns.
FIELD_MANAGER = "modelyard-sdk"

AnyResource = TypeVar("AnyResource", bound=AnyKind)


class Api(ApiServer):
    def __init__(self, context: Context, namespace: str | None) -> None:
        super().__init__(context)
        self.context, self.namespace = context, namespace or context.namespace

    def path(
        self, api_version: str, plural: str, name: str | None = None, *, everywhere: bool = False
    ) -> str:
        names = () if name is None else (name,)
        return path_of(api_version, plural, None if everywhere else self.namespace, *names)

    def path_to(self, resource: AnyKind) -> str:
        return self.path(API_VERSION, resource.plural, resource.metadata.name)

    def items(
        self, api_version: str, plural: str, selector: str = "", *, everywhere: bool = False
    ) -> list[Json]:
        pages = self.pages(self.path(api_version, plural, everywhere=everywhere), {"labelSelector": selector})
        return [raw for page, _ in pages for raw in page]

    def all(self, kind: type[AnyResource], *, everywhere: bool = False) -> list[AnyResource]:
        return [parsed(kind, raw) for raw in self.items(API_VERSION, kind.plural, everywhere=everywhere)]

    def find(self, kind: type[AnyResource], name: str) -> AnyResource | None:
        try:
            return parsed(kind, self.request("GET", self.path(API_VERSION, kind.plural, name)))
        except ResourceNotFoundError:
            return None

    def apply(self, resource: AnyResource) -> AnyResource:
        answer = self.server_side_apply(self.path_to(resource), resource.to_manifest(), FIELD_MANAGER)
        return parsed(type(resource), answer)

    def delete(self, resource: AnyKind) -> None:
        self.request("DELETE", self.path_to(resource))


def parsed(kind: type[AnyResource], raw: Json) -> AnyResource:
    """Parses a resource and ignores unknown fields, since the cluster may run a later release."""
    return kind.model_validate(raw, extra="ignore")  # type: ignore[return-value]
