import pytest

from modelyard.resources.changes import describe_changes, joined

ADAPTERS = [{"modelRef": f"support-lora-day{day}", "name": f"day{day}"} for day in range(4)]
TEAMS = [f"team-of-the-floor-{number}" for number in range(9)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            ADAPTERS[:3],
            ADAPTERS,
            ['key[3].modelRef: unset -> "support-lora-day3"', 'key[3].name: unset -> "day3"'],
        ),
        (
            ADAPTERS,
            ADAPTERS[1:],
            ['key[0].modelRef: "support-lora-day0" -> unset', 'key[0].name: "day0" -> unset'],
        ),
        (
            ADAPTERS,
            [*ADAPTERS[:3], {"name": "day3", "modelRef": "other"}],
            ['key[3].modelRef: "support-lora-day3" -> "other"'],
        ),
        (ADAPTERS, [dict(reversed(one.items())) for one in ADAPTERS], []),
        (TEAMS, [*TEAMS[:5], "new", *TEAMS[5:]], ['key[5]: unset -> "new"']),
        (TEAMS, [*TEAMS[1:], TEAMS[0]], [f'key[0]: "{TEAMS[0]}" -> unset', f'key[8]: unset -> "{TEAMS[0]}"']),
        (None, TEAMS, [f'key[{at}]: unset -> "{one}"' for at, one in enumerate(TEAMS)]),
        (["a"], ["a", "b"], ['key: ["a"] -> ["a", "b"]']),
        ({"a.b": 1}, {"a.b": True}, ["key.a\\.b: 1 -> true"]),
        (None, {}, []),
    ],
)
def test_a_change_names_what_differs(old, new, expected):
    assert describe_changes({"key": old}, {"key": new}) == expected


@pytest.mark.parametrize("after", ["", " and more" * 50])
def test_a_long_text_is_shown_where_it_differs(after):
    old, new = ({"chatTemplate": f"{'{{ message }}' * 40} be {word}{after}"} for word in ("kind", "brief"))
    [line] = describe_changes(old, new)
    before, now = line.split(" -> ")
    assert ("be kind" in before, "be brief" in now, len(line) < 200) == (True, True, True)


def test_changes_that_do_not_fit_are_counted_and_none_is_cut():
    assert joined(TEAMS[:2], 60) == f"{TEAMS[0]}; {TEAMS[1]}"
    assert joined(TEAMS, 60) == f"{TEAMS[0]}; {TEAMS[1]}; and 7 more"
