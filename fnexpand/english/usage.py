"""How often a form is written in lower case, and how much more often with a capital."""

from functools import cache
from typing import NamedTuple

from fnexpand.files import resource


class Usage(NamedTuple):
    #: A natural logarithm: 0 for a form too rare to be counted, 5 for "upswing", 17 for "the".
    frequency: int
    #: The log odds of a capital, from 0 for most words to 3 for "Samantha".
    capitals: float


UNATTESTED = Usage(0, 0.0)


def usage(form: str) -> Usage:
    return _table().get(form, UNATTESTED)


@cache
def _table() -> dict[str, Usage]:
    table: dict[str, Usage] = {}
    for line in resource("usage.txt").read_text("ascii").splitlines():
        if not line.startswith("#"):
            frequency, capitals, *forms = line.split()
            table.update(dict.fromkeys(forms, Usage(int(frequency), float(capitals))))
    return table
