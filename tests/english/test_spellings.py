import pytest

from fnexpand.english.spellings import Spellings
from fnexpand.lexicon.wordnet import load_wordnet


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("analyse.v", "analyze.v"),
        ("tokenisation.n", "tokenization.n"),
        ("favourite.a", "favorite.a"),
        ("theatre.n", "theater.n"),
        ("defence.n", "defense.n"),
        ("plough.v", "plow.v"),
        ("grey.a", "gray.a"),
        ("sceptical.a", "skeptical.a"),
        ("jewellery.n", "jewelry.n"),
        ("anaemia.n", "anemia.n"),
        ("fulfil.v", "fulfill.v"),
        ("e-mail.v", "email.v"),
        ("fiancé.n", "fiance.n"),
    ],
)
def test_either_spelling_finds_the_other(one, other):
    assert Spellings([one], load_wordnet()).known_name(other) == one
    assert Spellings([other], load_wordnet()).known_name(one) == other


@pytest.mark.parametrize(
    ("known", "word"),
    [
        ("prize.v", "prize.n"),
        ("resign.v", "re-sign.v"),
        ("recover.v", "re-cover.v"),
        ("mourning.n", "morning.n"),
        ("poet.n", "pet.n"),
        ("device.n", "devise.n"),
    ],
)
def test_words_that_only_look_alike_stay_apart(known, word):
    assert Spellings([known], load_wordnet()).known_name(word) is None


def test_the_known_name_is_plain():
    assert Spellings(["Board [game].n"], load_wordnet()).known_name("BOARD.n") == "board.n"
