"""Training both stages: the sense model, the ranker on its encoder, and the reranker on both."""

import shutil
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from safetensors.numpy import load_file, save

from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.files import atomic_write, progress
from fnexpand.lexicon.download import SEMCOR, fetch
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.senses import NONE, SenseTable, read_senses
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.records import DEFAULT_MODEL, Entry
from fnexpand.scoring.folder import model_folder, read_folder
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.views import EntryEncoder
from fnexpand.scoring.senses.model import TEXT_ENCODER, SenseModel
from fnexpand.scoring.senses.network import Reranker
from fnexpand.scoring.senses.table_model import TableModel, tuned
from fnexpand.scoring.training_set import TrainingSet
from fnexpand.training import questions, ranker
from fnexpand.training.fitting import checkpoint
from fnexpand.training.occurrences import Occurrence, shipped, still_found
from fnexpand.training.reranker import Asked, ask, thresholds, train_reranker
from fnexpand.training.semcor import Tagged, read_semcor, wordnet_examples
from fnexpand.training.senses import train_senses
from fnexpand.training.splits import split

# The table fits a release that has the frames of this share of its labels.
_FITTING = 0.6
_FOLDS = 3
# SDEC-AD is given one in so many of SemCor's sentences.
_SENTENCES = 8


def train(
    lexicon: TrainingSet,
    recipe: RankerRecipe,
    wordnet: WordNet,
    *,
    release: str = "",
    device: str = "cpu",
    known_words: bool = True,
    withheld: Collection[str] = (),
    senses: Callable[[], SenseModel] | None = None,
) -> RankerModel:
    """Where the table does not fit the lexicon, there is only the first stage.

    No label of the `withheld` lemmas is seen. `senses` may give a trained sense model.
    """
    table = questions.without_words(read_senses(wordnet), withheld, wordnet)
    if not (recipe.sense_epochs and fits(table, lexicon)):
        return ranker.train(
            lexicon, recipe, wordnet, release=release, device=device, known_words=known_words
        )
    resumable = checkpoint("senses", recipe.sense_epochs, device)
    sense_model = (
        senses() if senses else _sense_model(resumable, wordnet, recipe.sense_epochs, device)
    )
    recipe = tuned(recipe, sense_model)
    recipe.fetch_encoders()
    encoder = EntryEncoder(recipe, wordnet, device=device, cache=True)
    real = real_points(lexicon, table, encoder)
    first = ranker.train(
        lexicon, recipe, wordnet, release=release, device=device, known_words=known_words, real=real
    )
    model = TableModel(**vars(first), senses=sense_model, reranker=Reranker(1), table=table)
    asked = Asked.joined([*_ask_all(model, lexicon, real, withheld, encoder, known_words)])
    reranker = train_reranker(asked)
    shutil.rmtree(resumable, ignore_errors=True)
    calibration = thresholds(first.calibration, reranker, asked)
    model = replace(model, reranker=reranker, calibration=calibration)
    return model.encoded_ahead(encoder) if recipe.glosses_ahead else model


def shipped_senses() -> SenseModel:
    """It has seen nothing of FrameNet or of the table, so a benchmark need not train it again."""
    return read_folder(model_folder(DEFAULT_MODEL), lambda stored: SenseModel.of(stored.arrays))


def fits(table: SenseTable, lexicon: TrainingSet) -> bool:
    named = [answers[0] in lexicon.definitions for answers in table.values() if answers[0] != NONE]
    return sum(named) >= _FITTING * len(named)


def real_points(lexicon: TrainingSet, table: SenseTable, encoder: EntryEncoder) -> ranker.Real:
    """Words that the lexicon lacks, in SemCor's sentences, with the frames of their senses."""
    lemmas = {unit.lemma for unit in lexicon.units}
    chosen = {
        (t.lu, t.synset): t
        for t in _semcor(encoder.wordnet)
        if zlib.crc32(t.example.source.encode()) % _SENTENCES == 0
        and table.get(t.synset, (NONE,))[0] in lexicon.definitions
        and lemma(t.lu) not in lemmas
    }.values()
    views = encoder.views([Entry(t.lu, "", (t.example,)) for t in chosen])
    return [(view, table[t.synset][0]) for view, t in zip(views, chosen, strict=True)]


def _ask_all(
    model: TableModel,
    lexicon: TrainingSet,
    real: ranker.Real,
    withheld: Collection[str],
    encoder: EntryEncoder,
    known_words: bool,
) -> Iterator[Asked]:
    wordnet, device, table = encoder.wordnet, encoder.device, model.table or {}
    known = model.memory.rows_by_name

    def answered(model: TableModel, some: questions.Round) -> list[Asked]:
        scorer = replace(model, table=some[0]).scorer(wordnet, device=device, cache=True)
        return ask(scorer, [*model.memory.frames.name], some[1])

    occurrences = [
        occurrence
        for occurrence in _occurrences(wordnet)
        if lemma(occurrence.entry.lu) not in withheld
        and (known_words or occurrence.entry.lu not in known)
    ]
    sentences = questions.of_occurrences(occurrences, encoder)
    unseen = [question for question in sentences if question.views.entry.lu not in known]
    second_pass = questions.without_words(
        read_senses(wordnet, "second_pass.tsv"), withheld, wordnet
    )
    definitions = questions.of_definitions(second_pass, known, encoder)
    words = questions.of_words(unseen)
    rounds = [
        (table, [*sentences, *words, *definitions, *questions.of_missing_senses(unseen, table)]),
        *questions.unlabelled([*unseen, *words[::3], *definitions[::2]], table),
    ]
    for some in progress(rounds, "Asking about real words"):
        yield from answered(model, some)
    encoded = ranker.encode(lexicon, model.recipe, wordnet, device)
    for fold in progress(range(_FOLDS), "Asking about FrameNet's words"):
        held = split(lexicon, "inner", fold=fold)
        core = ranker.fit_core(held.training, encoded, model.recipe, device, real)
        for some in questions.of_framenet(held, encoded, table):
            yield from answered(replace(model, **vars(core)), some)


def _sense_model(folder: Path, wordnet: WordNet, epochs: int, device: str) -> SenseModel:
    file = folder / "senses.safetensors"
    if not file.is_file():
        TEXT_ENCODER.fetch()
        tagged = [*_semcor(wordnet), *_untested([*wordnet_examples(wordnet)])]
        arrays = train_senses(tagged, wordnet, epochs=epochs, device=device).arrays()
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(file, "wb") as stream:
            stream.write(save(arrays))
    return SenseModel.of(load_file(file))


@cache
def _semcor(wordnet: WordNet) -> list[Tagged]:
    return _untested([*read_semcor(fetch([SEMCOR], lambda _: None)[SEMCOR.title], wordnet)])


def _untested(tagged: Sequence[Tagged]) -> list[Tagged]:
    """The words of the `real` suite are left out of the sentences with marked senses."""
    tested = {lemma(occurrence.entry.lu) for occurrence in shipped("test_unseen")}
    return [target for target in tagged if lemma(target.lu) not in tested]


@cache
def _occurrences(wordnet: WordNet) -> list[Occurrence]:
    every = [*shipped("training_unseen"), *shipped("training_known")]
    return [*still_found(every, PredicateFinder(Lexicon().names, wordnet=wordnet))]
