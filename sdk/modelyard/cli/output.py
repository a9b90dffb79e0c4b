"""Tables for people, and JSON or YAML for programs."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence

import click
import yaml

from modelyard.cli.options import given
from modelyard.terminal import printable

FORMULA = ("=", "+", "-", "@", "\t", "\r")


def for_program(document: object) -> bool:
    """Prints the document if -o asks for that, and returns whether it did."""
    if (form := given("output")) == "json":
        click.echo(json.dumps(document, indent=2))
    elif form:
        click.echo(yaml.safe_dump(json.loads(json.dumps(document)), sort_keys=False), nl=False)
    return form is not None


def table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[" ".join(printable(str("-" if one is None else one)).split()) for one in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("   ".join(map(str.ljust, row, widths)).rstrip())


def csv_table(rows: Iterable[Sequence[object]]) -> None:
    """Quotes text, and puts an apostrophe before any that a spreadsheet would run as a formula."""
    cells = (
        [f"'{one}" if isinstance(one, str) and one.startswith(FORMULA) else one for one in row]
        for row in rows
    )
    csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(cells)


def note(text: str) -> None:
    """Prints to standard error, so that a pipe gets only the result."""
    click.echo(printable(text), err=True)
