"""Decides which models and routes a client may reach, and may learn of."""

import asyncio
from collections.abc import Collection

from modelyard_gateway.catalog import Catalog
from modelyard_gateway.clients import Client
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.keys import KnownKeys
from modelyard_gateway.resources import Model, Route
from modelyard_gateway.sources import SourceNamespaces
from modelyard_gateway.splitting import Destination


def key_needed() -> GatewayError:
    """An external client gets this 401 whether or not the model exists."""
    return GatewayError(
        401, "Send a model's key in the header Authorization: Bearer KEY.", code="invalid_api_key"
    )


def _is_public(model: Model, route: Route | None) -> bool:
    if route is None:
        return model.is_public
    # A route cannot open another team's model to the outside.
    return route.is_public and (model.namespace == route.namespace or model.is_public)


class Access:
    def __init__(
        self, catalog: Catalog, keys: KnownKeys, sources: SourceNamespaces, isolated: Collection[str]
    ) -> None:
        self._catalog, self._keys, self._sources, self._isolated = catalog, keys, sources, isolated

    async def _admits(self, client: Client, model: Model, route: Route | None) -> bool:
        if _is_public(model, route):
            return True
        if client.is_external:
            return model.checks_keys and bool(client.keys)
        if model.checks_keys or model.namespace not in self._isolated:
            return True
        return await self._sources.of(client.address) in (model.namespace, *model.allowed_namespaces)

    async def admitted(self, client: Client, destinations: list[Destination]) -> list[Destination]:
        """Keeps the destinations that the client may reach.

        Each is checked, so that a made-up key cannot reach a route's fallback that requires no key.
        """
        return [one for one in destinations if await self._admits(client, one.model, one.route)]

    async def _shows(self, client: Client, model: Model, route: Route | None) -> bool:
        if not await self._admits(client, model, route):
            return False
        return not client.is_external or _is_public(model, route) or await self._keys.is_good(model, client)

    async def _ask_about_key(self, client: Client, namespace: str) -> None:
        """Asks one pod for each API key Secret in use whether it accepts the client's key."""
        targets = (self._models_of(route) for route in self._catalog.routes(namespace))
        models = [*self._catalog.models(namespace), *(model for own in targets for model in own)]
        asked = {
            (model.namespace, model.secret): (model, replicas[0])
            for model in models
            if model.checks_keys and (replicas := self._catalog.replicas(model))
        }
        await asyncio.gather(*(self._keys.ask(model, client, replica) for model, replica in asked.values()))

    def _models_of(self, route: Route) -> list[Model]:
        return list(
            filter(None, (self._catalog.target(route, one) for one in (*route.targets, *route.fallbacks)))
        )

    async def visible(self, client: Client, namespace: str) -> list[Model | Route]:
        if client.is_external and client.keys:
            await self._ask_about_key(client, namespace)
        found: list[Model | Route] = []
        for model in list(self._catalog.models(namespace)):
            if await self._shows(client, model, None):
                found.append(model)
        for route in list(self._catalog.routes(namespace)):
            shown = [await self._shows(client, model, route) for model in self._models_of(route)]
            if any(shown) or (not shown and await self.sees_broken_route(client, route)):
                found.append(route)
        return found

    async def sees_broken_route(self, client: Client, route: Route) -> bool:
        """Whether the client may learn of a route that leads to no model."""
        if route.is_public or client.is_external:
            return route.is_public
        return (
            route.namespace not in self._isolated or await self._sources.of(client.address) == route.namespace
        )
