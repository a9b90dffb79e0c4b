"""Decides which models and routes a client may reach, and may learn of."""

import asyncio
from collections.abc import Collection
from dataclasses import replace

from modelyard_gateway.callers.authentication import Authenticator, ExpiredError
from modelyard_gateway.callers.directory import Identity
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


class RefusedError(Exception):
    """The client is no ModelCaller that may reach `to`."""

    def __init__(self, error: GatewayError, to: Destination) -> None:
        self.error, self.to = error, to


def _is_public(model: Model, route: Route | None) -> bool:
    if route is None:
        return model.is_public
    # A route cannot open another team's model to the outside.
    return route.is_public and (model.namespace == route.namespace or model.is_public)


def _callers_of(to: Destination) -> dict[str, str]:
    """The namespaces of which the client must be a ModelCaller, each with the name that it must be allowed.

    The last one is charged. A route cannot open another team's model to its own callers.
    """
    model, route = to.model, to.route
    needed = {route.namespace: route.name} if route and route.requires_caller else {}
    if model.requires_caller:
        needed[model.namespace] = route.name if route and route.namespace == model.namespace else model.name
    return needed


class _Visitor:
    """One request's client. Its keys are checked at most once for each namespace."""

    def __init__(self, client: Client, authenticator: Authenticator) -> None:
        self.client, self._authenticator = client, authenticator
        self._found: dict[str, list[Identity] | GatewayError] = {}

    @property
    def known(self) -> Identity | None:
        """Whom the log names for a refused request."""
        expired = next((one.identity for one in self._found.values() if isinstance(one, ExpiredError)), None)
        return next((one[0] for one in self._found.values() if isinstance(one, list)), expired)

    async def identities(self, namespace: str) -> list[Identity] | GatewayError:
        if namespace not in self._found:
            self._found[namespace] = await self._authenticator.identities(self.client, namespace)
        return self._found[namespace]

    async def allowed(self, namespace: str, name: str) -> Identity | GatewayError:
        if isinstance(found := await self.identities(namespace), GatewayError):
            return found
        message = f"The ModelCaller {found[0].caller.name} may not call {name}, which its models do not list."
        allowed = (one for one in found if one.caller.spec.may_call(name))
        return next(allowed, None) or GatewayError(403, message, "model", "model_not_allowed")


class Access:
    def __init__(
        self,
        catalog: Catalog,
        keys: KnownKeys,
        authenticator: Authenticator,
        sources: SourceNamespaces,
        isolated: Collection[str],
    ) -> None:
        self._catalog, self._keys, self._sources, self._isolated = catalog, keys, sources, isolated
        self._authenticator = authenticator

    async def _admits(self, client: Client, model: Model, route: Route | None) -> bool:
        if _is_public(model, route):
            return True
        if client.is_external:
            return model.checks_keys and bool(client.keys)
        if model.checks_keys or model.namespace not in self._isolated:
            return True
        return await self._sources.of(client.address) in (model.namespace, *model.allowed_namespaces)

    async def _as_caller(
        self, visitor: _Visitor, to: Destination, needed: dict[str, str]
    ) -> Destination | GatewayError | None:
        identity = None
        for namespace, name in needed.items():
            if isinstance(identity := await visitor.allowed(namespace, name), GatewayError):
                return identity
        assert isinstance(identity, Identity)
        is_own = to.model.namespace == identity.caller.namespace
        # A caller's key never goes to a pod, so it cannot open one that wants a key.
        if to.model.secret or not (is_own or await self._admits(visitor.client, to.model, None)):
            return None
        return replace(to, identity=identity, hides_keys=True)

    async def _judge(
        self, visitor: _Visitor, destinations: list[Destination]
    ) -> tuple[list[Destination], GatewayError | None]:
        """The destinations that the client may reach, and why it is no caller of the others."""
        client, admitted, refusal = visitor.client, [], None
        # If one of a route's models requires a caller, so do those that are open, or a wrong key would get
        # their answers in silence.
        closed = next(filter(None, map(_callers_of, destinations)), {})
        for to in destinations:
            if needed := _callers_of(to) or ({} if to.model.secret else closed):
                found = await self._as_caller(visitor, to, needed)
                refusal = refusal or (found if isinstance(found, GatewayError) else None)
                admitted += [found] if isinstance(found, Destination) else []
            elif await self._admits(client, to.model, to.route):
                is_callers = not to.model.secret and self._authenticator.has_credential(client)
                admitted.append(replace(to, hides_keys=True) if is_callers else to)
        as_caller = [one for one in admitted if one.identity]
        # A known caller's key does not go on to a model that has a Secret.
        return as_caller if as_caller or (refusal and refusal.status == 403) else admitted, refusal

    async def admitted(
        self, client: Client, destinations: list[Destination], *, is_probe: bool = False
    ) -> list[Destination]:
        """Keeps the destinations that the client may reach. Raises if it would have to be a ModelCaller.

        Each is checked, so that a made-up key cannot reach a route's fallback that requires no key.
        """
        if is_probe and not client.is_external and any(map(_callers_of, destinations)):
            return [replace(one, hides_keys=True) for one in destinations]
        visitor = _Visitor(client, self._authenticator)
        admitted, refusal = await self._judge(visitor, destinations)
        if refusal and not admitted:
            is_anonymous = client.is_external and not client.keys
            raise (
                key_needed()
                if is_anonymous
                else RefusedError(refusal, replace(destinations[0], identity=visitor.known))
            )
        return admitted

    async def identity(self, client: Client, namespace: str) -> Identity:
        if isinstance(found := await self._authenticator.identities(client, namespace), GatewayError):
            raise key_needed() if client.is_external and not client.keys else found
        return found[0]

    async def _shows(self, visitor: _Visitor, destinations: list[Destination], *, checks_keys: bool) -> bool:
        for to in (await self._judge(visitor, destinations))[0]:
            if to.identity or not checks_keys or _is_public(to.model, to.route):
                return True
            if await self._keys.is_good(to.model, visitor.client):
                return True
        return False

    async def _ask_about_key(self, client: Client, namespace: str) -> None:
        """Asks one pod for each API key Secret in use whether it accepts the client's key."""
        targets = (self._catalog.models_of(route) for route in self._catalog.routes(namespace))
        models = [*self._catalog.models(namespace), *(model for own in targets for model in own)]
        asked = {
            (model.namespace, model.secret): (model, replicas[0])
            for model in models
            if model.checks_keys and (replicas := self._catalog.replicas(model))
        }
        await asyncio.gather(*(self._keys.ask(model, client, replica) for model, replica in asked.values()))

    async def visible(self, client: Client, namespace: str) -> list[Model | Route]:
        """A ModelCaller and an outsider are shown a model with keys only if they have one of those."""
        visitor = _Visitor(client, self._authenticator)
        is_caller = self._authenticator.has_credential(client)
        checks_keys = client.is_external or is_caller
        if client.is_external and client.keys and not is_caller:
            await self._ask_about_key(client, namespace)
        found: list[Model | Route] = []
        for model in list(self._catalog.models(namespace)):
            if await self._shows(visitor, [Destination(model)], checks_keys=checks_keys):
                found.append(model)
        for route in list(self._catalog.routes(namespace)):
            every = [Destination(model, route=route) for model in self._catalog.models_of(route)]
            is_broken = (
                not every and not route.requires_caller and await self.sees_broken_route(client, route)
            )
            if is_broken or await self._shows(visitor, every, checks_keys=checks_keys):
                found.append(route)
        return found

    async def sees_broken_route(self, client: Client, route: Route) -> bool:
        """Whether the client may learn of a route that leads to no model."""
        if route.is_public or client.is_external:
            return route.is_public
        return (
            route.namespace not in self._isolated or await self._sources.of(client.address) == route.namespace
        )
