"""Docs for passages that came with their own tokens and annotation."""

from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from fnexpand.documents.passages import Passage, Token
from fnexpand.records import Offsets

#: The Penn Treebank's tags for the open classes, the plainest first.
_TAGS = {
    "NOUN": ("NN", "NNS"),
    "PROPN": ("NNP", "NNPS"),
    "VERB": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    "ADJ": ("JJ", "JJR", "JJS"),
    "ADV": ("RB", "RBR", "RBS", "WRB", "RP"),
}


class AnnotatedText:
    """Stands in for a `PlainText`. Nothing is tidied, so its offsets are the passage's own."""

    def __init__(self, passage: Passage) -> None:
        self.text, self.tokens = passage.text, passage.tokens

    def locate(self, offsets: Iterable[Iterable[int]]) -> Offsets:
        return tuple((start, end) for start, end in offsets)


def annotated_docs(
    nlp: Language, texts: Sequence[AnnotatedText], *, elements: bool = False
) -> list[Doc]:
    """The pipeline, short of the component, fills in what the user left out.

    For `elements` its own parse is kept beside the user's, which may be in any scheme.
    """
    bare = (
        Doc(
            nlp.vocab,
            words=[token.form for token in text.tokens],
            spaces=[token.space for token in text.tokens],
            sent_starts=[at == 0 for at in range(len(text.tokens))],
        )
        for text in texts
    )
    docs = []
    for guess, text in zip(nlp.pipe(bare, disable=["fnexpand"]), texts, strict=True):
        docs.append(_overruled(guess, text.tokens))
        if elements:
            from fnexpand.elements.parses import Parse

            docs[-1]._.fn_parse = Parse.of(guess[:])
    return docs


def _overruled(guess: Doc, tokens: Sequence[Token]) -> Doc:
    pairs = list(zip(tokens, guess, strict=True))
    parsed = all(token.head is not None for token in tokens)
    doc = Doc(
        guess.vocab,
        words=[token.form for token in tokens],
        spaces=[token.space for token in tokens],
        lemmas=[token.lemma for token in tokens],
        pos=[given.pos or guessed.pos_ for given, guessed in pairs],
        tags=[_tag(given, guessed.tag_, guessed.pos_) for given, guessed in pairs],
        heads=[(given.head or 0) if parsed else guessed.head.i for given, guessed in pairs],
        deps=[(given.dep or "dep") if parsed else guessed.dep_ for given, guessed in pairs],
    )
    doc._.fn_lemmas = [token.lemma for token in tokens]
    return doc


def _tag(given: Token, guessed: str, guessed_pos: str) -> str:
    """The finder reads Penn's tags, and XPOS may be empty or of another set."""
    if not (fitting := _TAGS.get(given.pos)):
        return given.tag or (guessed if given.pos in ("", guessed_pos) else given.pos)
    inflected = given.lemma.lower() not in ("", given.form.lower())
    plainest = "VBD" if inflected and given.pos == "VERB" else fitting[inflected]
    return next((tag for tag in (given.tag, guessed) if tag in fitting), plainest)
