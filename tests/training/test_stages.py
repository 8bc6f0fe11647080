"""The second stage's training, for real, on little data."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from fnexpand.encoders.transformer import Encoder
from fnexpand.files import resource
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.senses import read_senses
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.scorers import read_model
from fnexpand.scoring.folder import write_folder
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.senses.model import CONTEXT_ENCODER, SenseModel
from fnexpand.scoring.training_set import read_training_set
from fnexpand.training import stages
from fnexpand.training.occurrences import shipped
from fnexpand.training.semcor import read_semcor, wordnet_examples
from fnexpand.training.senses import train_senses

RECIPE = RankerRecipe.from_json(
    {"exemplars": 1, "width": 24, "folds": 2, "sdec_epochs": 1, "glosses_ahead": False}
)
SEMCOR = """<s snum="1"><wf pos="DT">The</wf> <wf lemma="bank" wnsn="2" lexsn="1:14:00::">bank</wf>
<wf lemma="pay_up" wnsn="1" lexsn="2:40:00::">paid_up</wf> <punc>&</punc>
<wf lemma="person" wnsn="1" lexsn="1:03:00::" pn="person">Ann</wf></s>"""


def test_semcor_gives_senses_and_keeps_withheld_files_apart(tmp_path):
    (folder := tmp_path / "brown1" / "tagfiles").mkdir(parents=True)
    kept = resource("semcor_withheld.txt").read_text().split()[0]
    for name in ("br-z99", kept):
        (folder / f"{name}.xml").write_text(SEMCOR)
    wordnet = load_wordnet()
    bank, paid = read_semcor(tmp_path, wordnet)
    assert "financial institution" in wordnet.synset(bank.synset)[1]
    assert (paid.lu, paid.example.text[slice(*paid.example.offsets[0])]) == ("pay up.v", "paid up")
    assert {t.example.source for t in read_semcor(tmp_path, wordnet, withheld=True)} == {
        f"{kept}:1"
    }


class FirstSynsets:
    """WordNet's first few hundred synsets."""

    def __len__(self):
        return 300

    def names(self, pos):
        return load_wordnet().names(pos) if pos == "a" else ()

    def senses(self, name):
        return [sense for sense in load_wordnet().senses(name) if sense.id < len(self)]

    def synset(self, number):
        return load_wordnet().synset(number)


def test_tuning_brings_targets_to_their_senses():
    tagged = [*wordnet_examples(FirstSynsets())]
    model = SenseModel.of(train_senses(tagged, FirstSynsets(), epochs=4).arrays())
    examples = [target.example for target in tagged]
    vectors = Encoder(model.encoder).targets(examples)
    assert np.abs(vectors - Encoder(CONTEXT_ENCODER).targets(examples)).max() > 0.1
    nearest = (model.place(vectors, vectors[:0])[0] @ model.synsets(np.arange(300)).T).argmax(1)
    assert np.mean(nearest == [target.synset for target in tagged]) > 0.4


@pytest.fixture(scope="module")
def lexicon(release):
    """Six units each of the frames that real words need most."""
    counts = Counter(occurrence.answers[0] for occurrence in shipped("training_unseen"))
    frames = (frame for frame, _ in counts.most_common(70))
    units = [u for frame in frames for u in [u for u in release.units if u.frame == frame][:6]]
    return read_training_set(release, exemplars=1, units=units)


def test_the_table_does_not_fit_a_small_release(lexicon):
    assert not stages.fits(read_senses(load_wordnet()), lexicon)


def test_both_stages_train_without_any_label_of_withheld_words(lexicon, monkeypatch, tmp_path):
    wordnet, occurrences = load_wordnet(), shipped("training_unseen")[:900]
    withheld = {lemma(occurrence.entry.lu) for occurrence in occurrences[:50]}
    hidden = {s.id for o in occurrences[:50] for s in wordnet.senses(o.entry.lu.lower())}
    tables = {"senses.tsv": read_senses(wordnet)}
    tables["second_pass.tsv"] = dict([*read_senses(wordnet, "second_pass.tsv").items()][::25])
    monkeypatch.setattr(stages, "_FITTING", 0)
    monkeypatch.setattr(stages, "_FOLDS", 1)
    monkeypatch.setattr(stages, "_semcor", lambda _: [*wordnet_examples(FirstSynsets())])
    monkeypatch.setattr(stages, "_occurrences", lambda _: occurrences)
    monkeypatch.setattr(stages, "read_senses", lambda _, name="senses.tsv": tables[name])

    def trained(folder):
        options = {"withheld": withheld, "senses": stages.shipped_senses, "known_words": False}
        write_folder(stages.train(lexicon, RECIPE, wordnet, **options).stored(), folder)
        return {file.name: file.read_bytes() for file in folder.iterdir()}

    clean = trained(tmp_path / "clean")
    test = [o for o in shipped("test_unseen") if o.answers[0] in lexicon.definitions][:100]
    answers = read_model(tmp_path / "clean").scorer(wordnet).assign([o.entry for o in test])
    first = (answer.candidates[0]["frame"] for answer in answers)
    assert sum(frame in o.answers for frame, o in zip(first, test, strict=True)) > 70

    for name, table in tables.items():
        tables[name] = {s: ("Food",) if s in hidden else answers for s, answers in table.items()}
    occurrences[:50] = [replace(occurrence, answers=("Food",)) for occurrence in occurrences[:50]]
    assert trained(tmp_path / "spoiled") == clean
