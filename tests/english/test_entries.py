import random

import pytest

from fnexpand.documents.limits import MAX_DEFINITION, MAX_NAME, MAX_SENTENCE
from fnexpand.english.entries import find_target, make_entry
from fnexpand.errors import InputError
from fnexpand.records import Entry, Example


def parts(example):
    return [example.text[start:end] for start, end in example.offsets]


@pytest.mark.parametrize(
    ("lu", "sentence", "target"),
    [
        ("snarf.v", "He snarfed the cake.", ["snarfed"]),
        ("vlog.v", "Vlogging pays.", ["Vlogging"]),
        ("gaslight.v", "Her boss gaslit her.", ["gaslit"]),
        ("dye.v", "She was dyeing wool.", ["dyeing"]),
        ("LLM.n", "Two LLMs.", ["LLMs"]),
        ("pwn.v", "He pwned me.", ["pwned"]),
        ("selfie.n", "Two selfies.", ["selfies"]),
        ("hangry.a", "I was never hangrier.", ["hangrier"]),
        ("analyse.v", "We analyzed it.", ["analyzed"]),
        ("fine-tune.v", "We fine tuned it.", ["fine tuned"]),
        ("spin up.v", "They spun up a server.", ["spun up"]),
        ("call off.v", "They called the whole wedding off.", ["called", "off"]),
        ("weapon of mass destruction.n", "Weapons of mass destruction!", None),
        ("pull (someone's) leg.idio", "He pulled my leg.", ["pulled", "leg"]),
        ("ghost.v", "The ghost ghosted me.", ["ghosted"]),
        ("café.n", "A cafe\u0301 opened.", ["cafe\u0301"]),
        ("snarf.v", "He snarfed it, and she [snarfs] it too.", ["snarfs"]),
        ("call off.v", "They [called] it [off].", ["called", "off"]),
        ("yeet.v", "He [yote] it.", ["yote"]),
    ],
)
def test_the_target_is_found(lu, sentence, target):
    (example,) = make_entry(lu, examples=[sentence]).examples
    assert example.text == sentence.replace("[", "").replace("]", "")
    assert parts(example) == (target or [sentence[:-1]])


def test_brackets_around_other_words_stay():
    (example,) = make_entry("snarf.v", examples=["He snarfed there [sic] cake."]).examples
    assert (example.text, parts(example)) == ("He snarfed there [sic] cake.", ["snarfed"])


@pytest.mark.parametrize("typed", [" spin  up.v ", "spin up.V", "spin_up.verb", "spin up. v."])
def test_a_name_as_typed(typed):
    assert make_entry(typed, " to\nstart ", [" "]) == Entry("spin up.v", "to start")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["snarf"], r"no part of speech.*'snarf\.v'"),
        (["snarf.x"], r"no part of speech.*'snarf\.v'"),
        ([""], "missing"),
        (["123.v"], "not a word"),
        (["snarf.v", "", ["He ate the cake."]], "does not contain 'snarf'"),
        (["snarf.v", "", ["He ate there [sic] cake."]], "does not contain 'snarf'"),
        ([4896], "not the name"),
        (["cat.n", "", ["A catalogue."]], "does not contain 'cat'"),
        (["call off.v", "", ["They called. It was off."]], "does not contain 'call off'"),
        (["a" * MAX_NAME + ".v"], "limit of 200"),
        (["snarf.v", "a" * (MAX_DEFINITION + 1)], "definition.*limit"),
        (["snarf.v", "", ["snarf " * MAX_SENTENCE]], "example.*limit"),
        (["snarf.v", "", [Example("He snarfed.", ((3, 40),))]], "offsets"),
        (["snarf.v", "", [Example("He snarfed.", ())]], "offsets"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        make_entry(*arguments)


def test_marks_round_trip():
    chance = random.Random(0)
    words = ["naïve", "😀", "cafe\u0301", "a,", "“so”", "x-y", "\t", "snarf"]
    for _ in range(200):
        before, after = (" ".join(chance.choices(words, k=chance.randrange(5))) for _ in "ab")
        (example,) = make_entry("snarf.v", "", [f"I {before} [snarfed] {after}."]).examples
        start = len(f"I {before} ")
        assert example == Example(f"I {before} snarfed {after}.", ((start, start + 7),))


def test_a_repetitive_name_is_searched_for_without_trying_every_split():
    assert find_target("a " * 60 + "b.v", "a " * 2000) == ()
