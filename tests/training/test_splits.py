import random

import pytest

from fnexpand.lexicon.names import lemma
from fnexpand.records import Entry, Example
from fnexpand.scoring.training_set import Labelled, TrainingSet, crop, read_training_set
from fnexpand.training.splits import split


@pytest.mark.parametrize(
    ("seed", "counts"),
    [(1, (11223, 961, 1243, 596)), (2, (11222, 971, 1201, 616)), (3, (11144, 963, 1187, 673))],
)
def test_the_split_has_the_benchmarks_counts(release, seed, counts):
    units = tuple(Labelled(u.id, u.name, u.frame, Entry(u.name)) for u in release.units)
    held = split(TrainingSet(units, {u.frame: "" for u in units}, ()), seed)
    parts = held.training.units, held.training.definitions, held.normal, held.anomalous
    assert tuple(map(len, parts)) == counts


def test_a_lemma_loses_its_asides():
    assert lemma("Give  (something) up [colloq].v") == "give up"


def test_cropping_keeps_the_target():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("ab é\n😀", k=rng.randint(4, 150)))
        a, b, c, d = sorted(rng.sample(range(len(text) + 1), 4))
        cropped = crop(Example(text, ((a, b), (c, d))))
        assert [cropped.text[s:e] for s, e in cropped.offsets] == [text[a:b], text[c:d]]


def test_withheld_sentences_reach_neither_exemplars_nor_uses(release):
    targets = []
    for target in release.targets():
        if targets and target.document != targets[0].document:
            break
        targets.append(target)
    names = {(target.lu, target.frame) for target in targets}
    units = [unit for unit in release.units if (unit.name, unit.frame) in names][:15]

    def from_the_document(**options):
        lexicon = read_training_set(
            release, exemplars=9999, units=units, targets=targets, **options
        )
        found = [e for u in lexicon.units for e in u.entry.examples if e.source]
        return found, [use for u in lexicon.units for use in u.uses]

    assert all(from_the_document())
    assert from_the_document(withheld=targets) == ([], [])
