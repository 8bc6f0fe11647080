"""Which words exist, how common they are, and which lemma a form of one has."""

from collections.abc import Iterable
from functools import lru_cache

from fnexpand.english.lemmas import SHORT, regular_bases
from fnexpand.english.spellings import unaccented
from fnexpand.english.usage import usage
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import PARTS_OF_SPEECH

#: A plural is an entry of its own when it is this many times as frequent as its singular.
_PLURAL_ENTRY = 3


class Dictionary:
    """WordNet's words together with a lexicon's own plain names."""

    def __init__(self, names: Iterable[str], wordnet: WordNet) -> None:
        self._names = frozenset(names)
        self.wordnet = wordnet

    def in_lexicon(self, lemma: str, pos: str) -> bool:
        return f"{lemma}.{pos}" in self._names

    def has(self, lemma: str, pos: str) -> bool:
        name = f"{lemma}.{pos}"
        return name in self._names or (name if name.isascii() else unaccented(name)) in self.wordnet

    def has_any(self, lemma: str) -> bool:
        has = self.has
        return has(lemma, "n") or has(lemma, "v") or has(lemma, "a") or has(lemma, "adv")

    def frequency(self, lemma: str, pos: str) -> int:
        """How often WordNet's corpus has the word, plus one; 0 if it is absent or only a name."""
        if not self.has(lemma, pos):
            return 0
        return _frequencies(lemma, pos, self.wordnet)[0] or int(self.in_lexicon(lemma, pos))

    def is_common(self, lemma: str) -> bool:
        """Whether the word exists, and not just as a name."""
        return self.has_any(lemma) and any(self.frequency(lemma, pos) for pos in PARTS_OF_SPEECH)

    def names_something(self, lemma: str) -> bool:
        """Whether the noun is above all a name, as "japan" and "china" are."""
        common, proper = _frequencies(lemma, "n", self.wordnet)
        return proper > common

    def is_only_a_name(self, lemma: str, pos: str) -> bool:
        """Whether the word always has a capital, as "london" and "french" do."""
        if self.has(lemma, pos):
            return not self.frequency(lemma, pos)
        return pos != "v" and self.has_any(lemma) and not self.is_common(lemma)

    def is_motion(self, verb: str) -> bool:
        """Whether the verb's commonest sense is in the same field as that of "go"."""
        return _field(verb, self.wordnet) == _field("go", self.wordnet)

    def lemma(self, form: str, pos: str, *, inflected: bool = True) -> str | None:
        """The form's lemma if the dictionary has one. `inflected` is the tagger's opinion."""
        listed = self.has(form, pos)
        if listed and not inflected:
            return form
        irregular = self.wordnet.exceptions(pos).get(form, [])
        bases = [base for base in irregular if self.has(base, pos)]
        # WordNet lists "skied" and "smoothies" as irregular only because they may end in -y.
        if not bases or form.endswith(("ied", "ies")):
            stem, regular = regular_bases(form, pos)
            bases += [base for base in regular if self.has(base, pos) and base not in bases]
            if len(bases) > 1 and (pos == "n" or not SHORT.search(stem)):
                bases.sort(key=lambda base: self._likelihood(base, pos), reverse=True)
        if not bases:
            return form if listed else None
        return form if listed and self._stands_alone(form, bases[0], pos) else bases[0]

    def _likelihood(self, lemma: str, pos: str) -> tuple[int, int]:
        """WordNet's counts tie for rare words and for spellings of one word: "lens", "lense"."""
        written = lemma.removesuffix("e") + "ing" if pos == "v" else lemma
        return self.frequency(lemma, pos), usage(written).frequency

    def _stands_alone(self, form: str, base: str, pos: str) -> bool:
        """Whether a form is an entry of its own, as "data", "later" and "seed" are."""
        if pos == "v":
            return form.endswith("eed") and form not in self.wordnet.exceptions(pos)
        if self.in_lexicon(form, pos) and (pos != "n" or not self.in_lexicon(base, pos)):
            return True
        margin = _PLURAL_ENTRY if form.endswith("s") else 1
        return pos == "n" and self.frequency(form, pos) > margin * self.frequency(base, pos)


@lru_cache(maxsize=50_000)
def _frequencies(lemma: str, pos: str, wordnet: WordNet) -> tuple[int, int]:
    """The counts, plus one, of a word's common senses and of its proper ones."""
    senses = wordnet.senses(f"{unaccented(lemma)}.{pos}")
    common = [sense.count for sense in senses if not sense.proper]
    proper = [sense.count for sense in senses if sense.proper]
    return sum(common) + bool(common), sum(proper) + bool(proper)


@lru_cache(maxsize=10_000)
def _field(verb: str, wordnet: WordNet) -> int | None:
    return next((wordnet.fields[sense.id] for sense in wordnet.senses(f"{verb}.v")), None)
