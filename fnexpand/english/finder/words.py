"""A tagged Doc as plain words: hyphenated ones joined, addresses and code set apart."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import add
from typing import NamedTuple

from spacy.attrs import DEP, HEAD, IDX, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from fnexpand.documents.limits import MAX_NAME
from fnexpand.records import Offsets

#: The part of speech given to each token of an address or of code.
CODE = "CODE"

#: The labels of Universal Dependencies that matter here, as spaCy's English pipelines call them.
_UNIVERSAL = {"compound:prt": "prt", "obj": "dobj", "obl": "pobj", "root": "ROOT"}
_HYPHENS = ("-", "‐", "‑")
_MARKED_UP = re.compile(
    r"```[^`]{0,5000}```|`(?<!``)[^`'\n]{1,200}`(?!`)|</?[A-Za-z][^<>\n]{0,200}>|&#?\w{2,8};"
)
#: A sign inside a run of characters that makes all of the run an address or code.
_SIGN = re.compile(
    r"""[-_=\\@{}|^~:(\[*./$\#] (?:
        (?<=[_=\\@{}|^~]) | (?<=:)(?://|:) | (?<=-)>
        | (?<=\w\()(?!s\)) | (?<=[a-z]\[) | (?<=\w\*)\w       # f(x), a[i], f*g
        | (?<=\w\.)[a-z]{2} | (?<=/)[^\s/]{1,99}/\w           # os.path, usr/local/bin
        | (?<=\b[a-z]/)[a-z] | (?<=[a-z]/)[a-z]\b             # c/o
        | (?<=[-/$\#.])(?<![^\s("'].)-?[a-z]                  # --flag, /etc, $var, #tag
    )""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\s")
_EMPHASIS = re.compile(r"\W*_[A-Za-z]+_[^\w(]*")


class Word(NamedTuple):
    """Tokens `first` to `last`. `head` is a token's index, and `dep` is empty without a parser."""

    text: str
    pos: str
    tag: str
    dep: str
    head: int
    first: int
    last: int
    start: int
    opens_sentence: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


#: What lies before the first word and after the last, so that every word has two neighbours.
EDGE = Word("", "PUNCT", "", "", -1, -1, -1, -1, True)


def words_of(doc: Doc) -> list[Word]:
    """The Doc's words between two `EDGE`s. They hold nothing of the Doc or of its vocabulary."""
    if not len(doc):
        return [EDGE, EDGE]
    # Whole columns are several times quicker to read than Token objects.
    table = doc.to_array([ORTH, POS, TAG, DEP, HEAD, IDX, SENT_START, SPACY])
    columns = table[:, :4].T.tolist()
    strings = {key: doc.vocab.strings[key] for key in set().union(*columns)}
    texts, poses, tags, deps = ([strings[key] for key in column] for column in columns)
    steps, starts, opens, spaces = table[:, 4:].astype("int64").T.tolist()
    whole = "".join([text + " " * space for text, space in zip(texts, spaces, strict=True)])
    for start, end in _code(whole):
        for at in range(bisect_right(starts, start) - 1, bisect_left(starts, end)):
            poses[at] = CODE
    places = range(len(doc))
    heads, firsts = list(map(add, places, steps)), [flag == 1 for flag in opens]
    if not _UNIVERSAL.keys().isdisjoint(strings.values()):
        deps, heads = _from_universal(poses, deps, heads)
    tokens = zip(texts, poses, tags, deps, heads, places, places, starts, firsts, strict=True)
    words, new_line = [EDGE], False
    for word in map(Word._make, tokens):
        text = word.text
        if new_line and text[0].isupper():
            word = word._replace(opens_sentence=True)
        new_line = False
        if text.isspace():
            new_line = "\n" in text
            # A line break does not part a phrase, but an empty line does.
            if text.count("\n") < 2:
                continue
        elif words[-1].text in _HYPHENS and _hyphenated(words[-2], words[-1], word):
            word = _joined(words.pop(-2), words.pop(), word)
        words.append(word if len(word.text) <= MAX_NAME else word._replace(pos=CODE))
    return [*words, EDGE]


def locate(words: Sequence[Word], places: Sequence[int]) -> tuple[tuple[int, ...], Offsets]:
    """The words' tokens, and one `[start, end)` pair for each run of neighbours among them."""
    tokens: list[int] = []
    offsets: list[tuple[int, int]] = []
    for at in places:
        word = words[at]
        tokens += range(word.first, word.last + 1)
        offsets.append((offsets.pop()[0] if at - 1 in places else word.start, word.end))
    return tuple(tokens), tuple(offsets)


def _from_universal(
    poses: Sequence[str], deps: Sequence[str], heads: Sequence[int]
) -> tuple[list[str], list[int]]:
    """Universal Dependencies hang a preposition on its noun, and not on the verb."""
    own_deps, own_heads = [_UNIVERSAL.get(dep, dep) for dep in deps], list(heads)
    for at, dep in enumerate(deps):
        if dep == "case" and poses[at] == "ADP":
            own_deps[at], own_heads[at] = "prep", heads[heads[at]]
    return own_deps, own_heads


def _code(text: str) -> Iterator[tuple[int, int]]:
    yield from (match.span() for match in _MARKED_UP.finditer(text))
    end = 0
    while sign := _SIGN.search(text, end):
        start = sign.start()
        while start > end and not text[start - 1].isspace():
            start -= 1
        space = _SPACE.search(text, sign.start())
        end = space.start() if space else len(text)
        if not _EMPHASIS.fullmatch(text, start, end):
            yield start, end


def _hyphenated(left: Word, hyphen: Word, right: Word) -> bool:
    touching = left.end == hyphen.start and hyphen.end == right.start
    return touching and left.text[-1:].isalnum() and right.text[0].isalnum()


def _joined(left: Word, hyphen: Word, right: Word) -> Word:
    """One word with the tags of its last part, and the place in the parse of its topmost one."""
    top = left if left.first <= right.head < right.first else right
    return Word(
        left.text + hyphen.text + right.text,
        CODE if CODE in (left.pos, right.pos) else right.pos,
        right.tag,
        top.dep,
        top.head,
        left.first,
        right.last,
        left.start,
        left.opens_sentence,
    )
