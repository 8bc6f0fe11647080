from collections import Counter

import pytest

from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.english.frequencies import per_million
from fnexpand.english.terms import TermCounts
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import load_wordnet


@pytest.fixture(scope="module")
def finder():
    return PredicateFinder(Lexicon().names)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("The bank raised its interest rates.", ["interest rate"]),
        ("They sold the common\nstock to a friend.", ["common stock"]),
        ("He signed the futures contracts.", ["futures contract"]),
        ("They want higher oil prices and other things.", ["oil price"]),
        ("It rose last year by five metric tonnes.", []),
        ("It rose in the money market yesterday.", ["money market"]),
        ("The dividend is payable April 3.", []),
    ],
)
def test_a_phrase_is_a_noun_with_what_classifies_it(nlp, finder, text, phrases):
    counts, doc = TermCounts(), nlp(text)
    counts.add(doc, finder.find(doc))
    assert [" ".join(phrase) for phrase in counts.phrases] == phrases


def test_a_term_recurs_on_its_own_and_its_words_keep_together():
    phrases = {"interest rate": 9, "polymerase chain reaction": 5, "new company": 4, "red bean": 2}
    phrases["nil nil"] = 9
    phrases = Counter({tuple(phrase.split()): count for phrase, count in phrases.items()})
    words = Counter(new=300, company=400, interest=20, rate=40)
    for phrase, count in phrases.items():
        words.update(dict.fromkeys(phrase, count))
    assert TermCounts(words, phrases).terms() == ["interest rate.n", "polymerase chain reaction.n"]


def test_a_units_frequency_has_all_of_its_forms_and_only_its_share_of_them():
    from wordfreq import word_frequency

    wordnet = load_wordnet()
    assert per_million("shareholder.n", wordnet) == pytest.approx(
        1e6 * (word_frequency("shareholder", "en") + word_frequency("shareholders", "en"))
    )
    assert per_million("seek.v", wordnet) > 1e6 * word_frequency("sought", "en")
    assert per_million("house.v", wordnet) < per_million("house.n", wordnet) / 3
    assert per_million("zzyzzq.n", wordnet) == 0
