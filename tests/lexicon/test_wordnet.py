import random

import pytest
from nltk.corpus import wordnet as theirs

from fnexpand.lexicon.wordnet import load_wordnet

POS = {"n": "n", "v": "v", "a": "a", "adv": "r"}


@pytest.mark.parametrize("pos", POS)
def test_the_tables_say_what_nltks_reader_does(pos):
    wordnet = load_wordnet()
    for name in random.Random(0).sample([*wordnet.names(pos)], 60):
        lemmas = theirs.lemmas(name.rpartition(".")[0].replace(" ", "_"), POS[pos])
        synsets = dict.fromkeys(lemma.synset() for lemma in lemmas)
        for sense, synset in zip(wordnet.senses(name), synsets, strict=True):
            assert (sense.gloss, [*sense.examples]) == (synset.definition(), synset.examples())
            assert [word.replace(" ", "_") for word in sense.lemmas] == synset.lemma_names()
            above = wordnet.links["hypernym"][[sense.id]].indices
            parents = [*synset.hypernyms(), *synset.instance_hypernyms()]
            assert {wordnet.synset(n)[1] for n in above} == {p.definition() for p in parents}


def test_senses_have_their_names_and_counts():
    wordnet = load_wordnet()
    assert [(s.name, s.count) for s in wordnet.senses("bank.n")[:2]] == [
        ("bank.n.01", 25),
        ("depository_financial_institution.n.01", 20),
    ]
    satellite = wordnet.senses("huge.a")[0]
    assert satellite.name == "huge.s.01" and satellite.count > 0
    assert wordnet.senses("snarfle.v") == []


def test_every_name_is_found_and_no_part_of_one():
    wordnet = load_wordnet()
    names = [*wordnet.names("adv")]
    assert len(names) == len({*theirs.all_lemma_names("r")})
    assert all(name in wordnet and name[:-1] not in wordnet for name in names)
    assert "" not in wordnet and "\ud800.n" not in wordnet
