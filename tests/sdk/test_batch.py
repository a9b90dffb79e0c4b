"""`modelyard batch`, against the real server shell."""

import json

import pytest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse

from hack.processes import eventually, running
from tests.support import commands
from tests.support.server import MODELYARD, serving_asgi
from tests.support.toy_pod import ADDRESSES, toy_pod


def line(number, **more):
    return json.dumps(
        {"custom_id": f"é{number}", "method": "POST", "url": "/v1/a", "body": {"n": number}} | more,
        ensure_ascii=False,
    )


@pytest.fixture
def toy():
    with toy_pod(next(ADDRESSES)) as toy:
        toy.url = f"http://{toy.spec.model}:8000/v1"
        yield toy


def results(path):
    return [json.loads(one) for one in path.read_text().splitlines()]


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_bad_line_fails_alone(toy, tmp_path, encoding, end):
    lines = [
        line(0),
        "",
        "{",
        "[]",
        line(1, url="/v1/../x"),
        line(2, body={"stream": True}),
        line(3, url="/nowhere"),
        line(4),
    ]
    (source := tmp_path / "in").write_bytes(end.join(lines).encode(encoding))
    done = commands.modelyard("batch", source, tmp_path / "out", "--url", toy.url)
    assert (done.exit_code, "2 of 7 requests succeeded" in done.output) == (0, True)
    found = results(tmp_path / "out")
    assert [
        one["response"]["status_code"] if one["response"] else one["error"]["message"][:6] for one in found
    ] == [*(200, "Line 3", "Line 4", "Line 5", "Line 6", 404, 200)]
    assert (found[-1]["custom_id"], found[-1]["response"]["body"]["body"]) == ("é4", '{"n": 4}')


def test_after_a_kill_no_line_is_lost_or_doubled(toy, tmp_path):
    source, target = tmp_path / "in", tmp_path / "out"
    source.write_text("\n".join(map(line, range(600))))
    arguments = ["batch", str(source), str(target), "--url", toy.url, "--concurrency", "2"]
    with running([MODELYARD, *arguments], tmp_path / "log"):
        eventually(lambda: target.exists() and target.stat().st_size > 5000)
        toy.status = 429
        assert "Another batch is writing" in commands.modelyard(*arguments).output
    toy.status = None
    target.write_bytes(target.read_bytes()[:-40])
    assert commands.modelyard(*arguments).exit_code == 0
    assert [(one["custom_id"], one["response"]["status_code"]) for one in results(target)] == [
        (f"é{at}", 200) for at in range(600)
    ]


def test_it_stops_at_a_wrong_key_and_never_touches_another_file(toy, tmp_path):
    (source := tmp_path / "in").write_text(line(0))
    (other := tmp_path / "notes").write_text("Keep me")
    for target in (other, source):
        assert "is no result for" in commands.modelyard("batch", source, target, "--url", toy.url).output
    assert (other.read_text(), source.read_text()) == ("Keep me", line(0))
    toy.status = 401
    stopped = commands.modelyard("batch", source, tmp_path / "out", "--url", toy.url)
    assert (stopped.exit_code, results(tmp_path / "out")) == (1, [])


@pytest.mark.parametrize(
    ("models", "exit_code", "written"),
    [("closed open closed", 0, [403, 200, 403]), ("closed closed", 1, []), ("gone gone", 1, [404, 404])],
)
def test_a_closed_model_fails_its_own_lines_or_stops_the_run(tmp_path, models, exit_code, written):
    async def answer(scope, receive, send):
        model = (await Request(scope, receive).json())["model"]
        await JSONResponse({}, {"open": 200, "closed": 403, "gone": 404}[model])(scope, receive, send)

    (source := tmp_path / "in").write_text("\n".join(line(0, body={"model": one}) for one in models.split()))
    (app := Starlette()).mount("/", answer)
    with serving_asgi(app) as url:
        assert commands.modelyard("batch", source, tmp_path / "out", "--url", url).exit_code == exit_code
    assert [one["response"]["status_code"] for one in results(tmp_path / "out")] == written
