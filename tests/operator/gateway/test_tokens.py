"""OIDC tokens, from an issuer that rotates its keys or is down."""

import asyncio
import base64

import jwt
import pytest

from hack.processes import eventually
from modelyard_gateway.callers import tokens
from modelyard_gateway.errors import GatewayError
from modelyard_gateway.settings import Oidc
from tests.support.issuers import oidc_provider


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setattr(tokens, "RETRY_SECONDS", 0)
    with oidc_provider() as provider, asyncio.Runner() as runner:
        verifier = tokens.Tokens(
            None, Oidc(issuer=f"{provider.name}/", audience="models", groups_claim="roles")
        )

        def judge(token):
            try:
                return runner.run(verifier.bearer(token.encode())).credentials
            except GatewayError as error:
                return error.status

        provider.judge, provider.verifier = judge, verifier
        yield provider


def test_a_token_names_its_groups_if_it_is_for_us_and_current(provider):
    assert provider.judge(provider.token("ann", "models", roles=["a", "b", 1])) == [["group:a", "group:b"]]
    assert provider.judge(provider.token("ann", "models", roles="a")) == [["group:a"]]
    wrong = [
        provider.token("ann", "other"),
        provider.token("ann", "models", -100),
        provider.token("ann", "models", exp=None),
    ]
    assert list(map(provider.judge, wrong)) == [401] * 3
    others = [provider.token("ann", "models", iss="https://other.example"), "sk-abc", "a.b.c"]
    assert [provider.verifier.is_token(one.encode()) for one in others] == [False] * 3


def test_no_token_passes_unsigned_or_with_a_symmetric_key(provider):
    secret = b"s" * 32
    provider.key_set["keys"].append(
        {"kty": "oct", "kid": "shared", "k": base64.urlsafe_b64encode(secret).decode()}
    )
    claims = jwt.decode(provider.token("ann", "models"), options={"verify_signature": False})
    forged = [
        jwt.encode(claims, None, "none"),
        jwt.encode(claims, secret, "HS256", {"kid": "shared"}),
        jwt.encode(claims, secret),
    ]
    assert list(map(provider.judge, forged)) == [401] * 3


def test_new_keys_work_at_once_and_known_ones_outlast_an_outage(provider):
    old, provider.is_down = provider.token("ann", "models"), True
    assert provider.judge(old) == 503
    provider.is_down = False
    assert provider.judge(old) == [[]]
    provider.rotate()
    new, provider.is_down = provider.token("ann", "models"), True
    assert [provider.judge(new), provider.judge(old)] == [503, [[]]]
    provider.is_down = False
    assert [provider.judge(new), provider.judge(old)] == [[[]], 401]


def test_a_key_that_the_issuer_has_withdrawn_stops_with_no_new_token(provider, monkeypatch):
    old = provider.token("ann", "models")
    assert provider.judge(old) == [[]]
    provider.rotate()
    monkeypatch.setattr(tokens, "FRESH_SECONDS", 0)
    eventually(lambda: provider.judge(old) == 401)
