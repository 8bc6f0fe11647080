"""CoNLL-U: each sentence is a document, with the user's tokens and annotation."""

from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import conllu
from conllu.exceptions import ParseException

from fnexpand.documents.limits import MAX_LINE, MAX_SENTENCE, check_length
from fnexpand.documents.passages import Token
from fnexpand.documents.source import Source
from fnexpand.errors import InputError

_COLUMNS = 10
#: With the first version's `CONJ`, and the `SPACE` that spaCy's own output has.
_UPOS = frozenset(
    """ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X
    CONJ SPACE""".split()  # noqa: SIM905
)


def read(source: Source) -> Iterator[tuple[int, tuple[Token, ...]]]:
    with source.open() as stream:
        for number, (line, block) in enumerate(_blocks(source, stream), 1):
            try:
                # Enhanced dependencies and features are not used, so a fault in them is no matter.
                unused: Any = dict.fromkeys(("deps", "feats"), lambda *_: None)
                tokens = _tokens(conllu.parse_token_and_metadata(block, field_parsers=unused))
                check_length(" ".join(token.form for token in tokens), MAX_SENTENCE, "It")
            except (ParseException, InputError) as error:
                raise InputError(
                    f"{source.name}, line {line}: this sentence is not valid CoNLL-U. {error}"
                ) from None
            yield number, tokens


def _blocks(source: Source, stream: IO[str]) -> Iterator[tuple[int, str]]:
    """Each sentence's lines, after the number of its first. The library counts none."""
    lines: list[str] = []
    first = 0
    for number, written in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
        line = source.checked(written).strip("\ufeff \t\r\n")
        if line and not line.startswith("#"):
            first = first if lines else number
            lines.append(line)
        if lines and (not line or len(lines) > MAX_SENTENCE):
            yield first, "\n".join(lines)
            lines = []
    if lines:
        yield first, "\n".join(lines)


def _tokens(rows: conllu.TokenList) -> tuple[Token, ...]:
    if any(len(row) != _COLUMNS or not row["form"].strip() for row in rows):
        raise InputError("Give each token ten columns, with tabs between them and _ for no value.")
    words = [row for row in rows if isinstance(row["id"], int)]
    if not words or [row["id"] for row in words] != list(range(1, len(words) + 1)):
        raise InputError("Number its tokens from 1, and put an empty line after the last.")
    joined = {row["id"] for row in words if _has_no_space(row)} | {len(words)}
    for row in rows:
        if isinstance(row["id"], tuple) and row["id"][1] == "-":  # As "don't" over "do" and "n't".
            first, _, last = row["id"]
            joined.update(range(first, min(last, len(words)) + _has_no_space(row)))
    _check_tree([row["head"] for row in words])
    return tuple(_token(row, row["id"] not in joined) for row in words)


def _has_no_space(row: conllu.Token) -> bool:
    return (row["misc"] or {}).get("SpaceAfter") == "No"


def _check_tree(heads: list[int | None]) -> None:
    """spaCy would never finish with heads that run in a circle."""
    rooted: set[int | None] = {0, None}
    for start in range(1, len(heads) + 1):
        path: set[int | None] = set()
        at: int | None = start
        while at is not None and at not in rooted:
            if at in path or not 0 < at <= len(heads):
                raise InputError(f"The heads of token {start} lead to no root. Correct them.")
            path.add(at)
            at = heads[at - 1]
        rooted |= path


def _token(row: conllu.Token, space: bool) -> Token:
    lemma, pos, tag, dep = (
        "" if row[name] in ("_", None) else row[name]
        for name in ("lemma", "upos", "xpos", "deprel")
    )
    if pos and pos.upper() not in _UPOS:
        raise InputError(f"Token {row['id']} has {pos} for UPOS. Give one such as NOUN, or _.")
    head = None if row["head"] is None else (row["head"] or row["id"]) - 1
    return Token(row["form"], space, lemma, pos.upper(), tag, head, dep)
