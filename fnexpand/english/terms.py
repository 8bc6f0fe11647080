"""A corpus's multiword terms: recurring noun compounds, and nouns with a classifying adjective."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fnexpand.english.vocabulary import is_stop_word
from fnexpand.lexicon.names import lemma, part_of_speech

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from fnexpand.english.finder.predicates import Predicate

_MOST_WORDS = 4
_FEWEST_USES = 3
#: Of those, so many as a whole phrase. "Chain reaction" may only ever end a longer one.
_FEWEST_ALONE = 2
#: Rychlý's (2008) logDice. It is 14 for words that are never apart, and each point less is half.
_LOG_DICE = 9.5
#: These are tagged as nouns, but are used as adverbs: "it rose in the market today".
_DAYS = ("today", "tonight", "tomorrow", "yesterday")

Words = tuple[str, ...]


@dataclass
class TermCounts:
    """Counts of nouns and adjectives, and of the runs of them that end in a noun. They add."""

    words: Counter[str] = field(default_factory=Counter)
    phrases: Counter[Words] = field(default_factory=Counter)

    def add(self, doc: "Doc", predicates: Iterable["Predicate"]) -> None:
        for run in _runs(doc, predicates):
            written = [_written(doc, predicate) for predicate in run]
            self.words.update(written)
            while run and part_of_speech(run[-1].lu) != "n":
                run.pop()
            if len(run) > 1:
                head = run[-1].lu.rpartition(".")[0]
                self.words[written[len(run) - 1]] -= 1
                self.words[head] += 1
                self.phrases[(*written[: len(run) - 1], head)] += 1

    def merge(self, other: "TermCounts") -> "TermCounts":
        self.words.update(other.words)
        self.phrases.update(other.phrases)
        return self

    def terms(self) -> list[str]:
        """The names of the phrases whose parts keep to each other, however they are divided."""
        uses: Counter[Words] = Counter({(word,): count for word, count in self.words.items()})
        for phrase, count in self.phrases.items():
            for size in range(2, _MOST_WORDS + 1):
                for start in range(len(phrase) - size + 1):
                    uses[phrase[start : start + size]] += count
        return sorted(
            f"{' '.join(phrase)}.n"
            for phrase, alone in self.phrases.items()
            if alone >= _FEWEST_ALONE and uses[phrase] >= _FEWEST_USES
            if len(set(phrase)) == len(phrase)  # A row of a table may repeat a word.
            if _log_dice(phrase, uses) >= _LOG_DICE
        )


def _log_dice(phrase: Words, uses: Counter[Words]) -> float:
    parts = max(uses[phrase[:cut]] + uses[phrase[cut:]] for cut in range(1, len(phrase)))
    return 14 + math.log2(2 * uses[phrase] / parts)


def _runs(doc: "Doc", predicates: Iterable["Predicate"]) -> Iterator[list["Predicate"]]:
    run: list[Predicate] = []
    for predicate in filter(lambda p: _may_be_in_a_term(doc, p), predicates):
        if run and not _follows(doc, run[-1], predicate):
            yield run
            run = []
        run.append(predicate)
    yield run


def _may_be_in_a_term(doc: "Doc", predicate: "Predicate") -> bool:
    """Not "other" or "higher", which classify nothing, a month, or the measure in "5 mln dlrs"."""
    first, last = doc[predicate.tokens[0]], doc[predicate.tokens[-1]]
    return (
        part_of_speech(predicate.lu) in ("n", "a")
        and last.tag_ not in ("JJR", "JJS")
        and not (last.pos_ == "PROPN" and last.is_title)
        and last.lower_ not in _DAYS
        and not (is_stop_word(lemma(predicate.lu)) or first.like_num)
        and not (first.i and doc[first.i - 1].like_num)
    )


def _follows(doc: "Doc", earlier: "Predicate", later: "Predicate") -> bool:
    between = doc[earlier.tokens[-1] + 1 : later.tokens[0]].text
    # An adjective after a noun begins something else: "a rate last seen", "shares outstanding".
    turns = part_of_speech(earlier.lu) == "n" and part_of_speech(later.lu) == "a"
    return not between.strip() and between.count("\n") < 2 and not turns


def _written(doc: "Doc", predicate: "Predicate") -> str:
    """A modifier keeps its form, as in "futures contract", and its capitals if its name has any."""
    text = " ".join(doc[predicate.tokens[0] : predicate.tokens[-1] + 1].text.split())
    return text.lower() if predicate.lu.islower() else text
