import pytest

from fnexpand.english.lexemes import lexemes
from fnexpand.lexicon.wordnet import load_wordnet


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("snarf.v", "v"),
        ("gobble down.v", "v* adv^"),
        ("take umbrage.v", "v* n"),
        ("dispense with.v", "v* prep"),
        ("put up with.v", "v* adv^ prep"),
        ("bite the bullet.v", "v* art n"),
        ("lie in wait.v", "v* prep n"),
        ("play dumb.v", "v* a"),
        ("pride oneself.v", "v* pron"),
        ("interest rate.n", "n n*"),
        ("fiscal year.n", "a n*"),
        ("balance of payments.n", "n* prep n"),
        ("in arrears.a", "prep* n"),
        ("burnt out.a", "a* adv"),
    ],
)
def test_each_word_has_its_own_part_of_speech(name, expected):
    """`*` marks the head, and `^` a word that may stand apart."""
    found = lexemes(name, load_wordnet())
    assert " ".join(f"{w.pos}{'*' * w.head}{'^' * w.separable}" for w in found) == expected
