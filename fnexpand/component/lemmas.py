"""Naming a predicate by the user's own lemma. The finder makes its own, since a tagger's err."""

import re
from collections.abc import Sequence

from spacy.tokens import Doc, Token

from fnexpand.english.finder.predicates import Predicate
from fnexpand.english.finder.word_classes import WORD_CLASS
from fnexpand.english.lemmas import possible_lemmas
from fnexpand.english.spellings import Spellings
from fnexpand.lexicon.wordnet import WordNet

# A lemmatiser that is at a loss may write `<unknown>` or the like.
_LEMMA = re.compile(r"[^\W\d_]+(?:[-' ][^\W\d_]+)*")


def with_given_lemmas(
    found: Sequence[Predicate], doc: Doc, spellings: Spellings, wordnet: WordNet
) -> list[Predicate]:
    """The predicates under the lemmas in `doc._.fn_lemmas`, which has one for each token."""
    lemmas = [lemma.lower() for lemma in doc._.fn_lemmas]
    taken = {at for predicate in found for at in predicate.tokens}
    # The finder may have passed a form over for its other lemma, as "axes" for the short "ax".
    missed = (
        Predicate("", False, (token.i,), ((token.idx, token.idx + len(token)),))
        for token in doc
        if token.i not in taken and _is_ambiguous(token, lemmas[token.i], wordnet)
    )
    named = (_named(p, doc[p.tokens[0]], lemmas[p.tokens[0]], spellings) for p in (*found, *missed))
    return sorted((p for p in named if p.lu), key=lambda predicate: predicate.tokens)


def _is_ambiguous(token: Token, given: str, wordnet: WordNet) -> bool:
    if not (pos := WORD_CLASS.get(token.pos_)) or token.is_stop or given == token.lower_:
        return False
    possible = possible_lemmas(token.lower_, pos, wordnet)
    listed = {lemma for lemma in possible if f"{lemma}.{pos}" in wordnet} - {token.lower_}
    return given in listed and len(listed) > 1


def _named(predicate: Predicate, first: Token, given: str, spellings: Spellings) -> Predicate:
    """A single word takes the given lemma, and so does a verb before its particle."""
    pos = WORD_CLASS.get(first.pos_)
    found, _, found_pos = predicate.lu.rpartition(".")
    if predicate.definition or not _LEMMA.fullmatch(given) or not pos or first.pos_ == "PROPN":
        return predicate
    if len(predicate.tokens) == 1:
        name = f"{given}.{pos}"
    elif pos == found_pos == "v" and " " in found and "-" not in found and not predicate.known:
        name = f"{given} {found.partition(' ')[2]}.v"
    else:
        return predicate
    if name == predicate.lu.lower():
        return predicate
    known = spellings.known_name(name)
    return predicate._replace(lu=known or name, known=bool(known))
