"""What a ModelRoute's status says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelyard_operator.observed.kinds import Kind
from tests.support.project import resource
from tests.support.scenario import GATEWAY, Scenario
from tests.support.seeded import seeded


def add_route(scenario, name="assistant", targets=("chat",), **spec):
    listed = [{"name": one} if isinstance(one, str) else one for one in targets]
    return scenario.put(Kind.ROUTE, resource("ModelRoute", name, {"targets": listed, **spec}))


@pytest.fixture
def scenario():
    return Scenario(gateway=GATEWAY).serving()


def test_a_route_has_its_names_its_task_and_its_split(scenario):
    targets = [{"name": "chat", "weight": 90}, {"name": "next", "weight": 10}]
    add_route(scenario, targets=targets, aliases=["gpt-4o", "assistant"])
    scenario.says("TargetMissing", "No ModelDeployment is called next", "assistant")
    status = scenario.serving("next").says("Routing", "chat (90%), next (10%)", "assistant")
    assert (status["names"], status["task"]) == (["assistant", "gpt-4o"], "text2text")
    assert status["url"] == "http://gateway/test/routes/assistant"


@pytest.mark.parametrize(
    ("spec", "reason", "words"),
    [
        ({"aliases": ["chat"]}, "NameTaken", "belongs to the ModelDeployment chat"),
        ({"aliases": ["first"]}, "NameTaken", "belongs to the ModelRoute first"),
        ({"targets": ["first"]}, "UnsupportedConfig", "first is a ModelRoute"),
        ({"targets": [{"name": "assistant", "namespace": "test"}]}, "UnsupportedConfig", "this route itself"),
        ({"targets": ["chat:law"]}, "TargetMissing", "chat has no adapter law"),
        ({"fallbacks": ["other/chat"]}, "TargetMissing", "allowedNamespaces does not list test"),
    ],
)
def test_a_wrong_route_says_why_and_harms_no_other(scenario, spec, reason, words):
    add_route(add_route(scenario, "first"), **spec).says(reason, words, "assistant")
    scenario.says("Routing", name="first")


def test_an_alias_stays_with_the_route_that_has_it_until_that_lets_go(scenario):
    add_route(add_route(scenario, "assistant"), "holder", aliases=["gpt-4o"])
    add_route(scenario, "assistant", aliases=["gpt-4o", "own"])
    assert scenario.says("NameTaken", "ModelRoute holder", "assistant")["names"] == ["assistant", "own"]
    assert "gpt-4o" in scenario.delete(Kind.ROUTE, "holder").says("Routing", name="assistant")["names"]


def test_a_new_route_or_deployment_takes_no_live_alias(scenario):
    add_route(scenario, "holder", aliases=["second", "third"])
    add_route(scenario, "second").says("NameTaken", "ModelRoute holder", "second")
    scenario.serving("third").says("Serving", "ModelRoute holder", "third")
    assert scenario.says("Routing", name="holder")["names"] == ["holder", "second", "third"]


def test_a_route_is_ready_while_a_target_or_a_fallback_answers(scenario):
    add_route(scenario.serving("spare", config={"dtype": "float16"}), fallbacks=["spare"])
    scenario.edit(replicas=0).says("Routing", "chat cannot answer: ScaledToZero", "assistant")
    scenario.edit("spare", replicas=0).says("NoTargetAnswers", name="assistant")


def test_its_models_need_one_task_and_the_gateway(scenario):
    scenario.imported("vectors", {"task": "embedding"}).serving("embed", modelRef="vectors")
    add_route(scenario, fallbacks=["embed"]).says("UnsupportedConfig", "embed is embedding", "assistant")
    scenario.set_chart(gateway=None).says("NotOnGateway", name="assistant")


ROUTES = st.sampled_from(["one", "two", "three"])
NAMES = st.lists(
    st.sampled_from(["one", "two", "chat", "chat:law", "gpt-4o", "own"]), max_size=3, unique=True
)


@seeded(25)
@given(st.lists(st.tuples(ROUTES, st.none() | NAMES), max_size=8))
def test_whatever_is_applied_or_deleted_each_wanted_name_has_one_owner_who_keeps_it(changes):
    scenario, wanted, before = Scenario(gateway=GATEWAY).serving(), {}, {}
    for name, aliases in changes:
        if aliases is not None:
            add_route(scenario, name, aliases=aliases or None)
            wanted[name] = {name, *aliases} - {"chat"}
        elif wanted.pop(name, None):
            scenario.delete(Kind.ROUTE, name)
        held = {route: set(scenario.status(route).get("names", ())) for route in wanted}
        assert sorted(one for names in held.values() for one in names) == sorted(
            set().union(*wanted.values())
        )
        assert all(before.get(one, set()) & wanted[one] <= held[one] <= wanted[one] for one in wanted)
        before = held
