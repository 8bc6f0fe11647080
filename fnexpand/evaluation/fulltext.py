"""The `fulltext` suite: known words in running text, on documents that training never saw."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fnexpand.english.pipeline import load_pipeline
from fnexpand.errors import InputError
from fnexpand.evaluation.finder import finder_recall, product_finder
from fnexpand.evaluation.metrics import share
from fnexpand.lexicon.fulltext_split import DEVELOPMENT, TEST
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.release import Release, Target
from fnexpand.lexicon.wordnet import WordNet, load_wordnet
from fnexpand.records import Entry, Record
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.ranker.recipe import RankerRecipe
from fnexpand.scoring.ranker.scorer import RankerScorer
from fnexpand.scoring.ranker.views import EntryEncoder, Views
from fnexpand.scoring.training_set import TrainingSet, read_training_set
from fnexpand.training.ranker import refit
from fnexpand.training.stages import shipped_senses, train

COLUMNS = ("measure", "value", "target", "count")


def run(
    release: Release, recipe: RankerRecipe, seed: int, device: str
) -> tuple[list[Record], list[Record]]:
    """The records, and each test target's prediction. The seed picks the senses to hide."""
    nlp = load_pipeline()
    targets = list(release.targets())
    test = [target for target in targets if target.document in TEST]
    if not test:
        raise InputError(f"{release.root} has none of the test documents. Use FrameNet 1.7.")
    withheld = [target for target in targets if target.document in TEST | DEVELOPMENT]
    lexicon = read_training_set(
        release, exemplars=recipe.exemplars, targets=targets, withheld=withheld
    )
    wordnet = load_wordnet()
    model = train(lexicon, recipe, wordnet, device=device, senses=shipped_senses)
    records, predictions = identify(model, lexicon, test, wordnet, device)
    found = finder_recall(test, nlp, product_finder(release))
    records.append(_record("targets found", round(found.share, 4), found.targets, 0.9))
    return [*records, *new_senses(model, lexicon, test, seed, wordnet, device)], predictions


def identify(
    model: RankerModel,
    lexicon: TrainingSet,
    targets: Sequence[Target],
    wordnet: WordNet,
    device: str,
) -> tuple[list[Record], list[Record]]:
    scorer, views = _prepared(model, targets, wordnet, device)
    frames = _frames_by_name(lexicon)
    with_lexicon = [a.candidates[0]["frame"] for a in scorer.judge(views)]
    without = [a.candidates[0]["frame"] for a in scorer.judge(views, lexicon=False)]
    predictions: list[Record] = [
        {
            "document": target.document,
            "sentence_id": target.sentence_id,
            "offsets": target.example.offsets,
            "lu": target.lu,
            "ambiguous": len(frames[plain_name(target.lu)]) > 1,
            "true_frame": target.frame,
            "with_lexicon": one,
            "without_lexicon": other,
        }
        for target, one, other in zip(targets, with_lexicon, without, strict=True)
    ]
    ambiguous = [prediction for prediction in predictions if prediction["ambiguous"]]
    records = [
        _record(measure, share([p[key] == p["true_frame"] for p in some]), len(some), goal)
        for measure, key, some, goal in (
            ("accuracy with the lexicon", "with_lexicon", predictions, 0.9),
            ("accuracy on ambiguous targets", "with_lexicon", ambiguous, None),
            ("accuracy without the lexicon", "without_lexicon", predictions, None),
        )
    ]
    return records, predictions


def new_senses(
    model: RankerModel,
    lexicon: TrainingSet,
    targets: Sequence[Target],
    seed: int,
    wordnet: WordNet,
    device: str,
) -> Iterator[Record]:
    """One sense of each ambiguous name is hidden from training, and should be reported as new."""

    def lot(name: str, frame: str) -> bytes:
        return hashlib.sha256(f"{seed}:{name}:{frame}".encode()).digest()

    hidden = {
        name: min(frames, key=lambda frame: lot(name, frame))
        for name, frames in _frames_by_name(lexicon).items()
        if len(frames) > 1
    }
    rest = lexicon.keep(u for u in lexicon.units if hidden.get(u.entry.lu) != u.frame)
    asked = [target for target in targets if plain_name(target.lu) in hidden]
    scorer, views = _prepared(refit(model, rest, wordnet, device), asked, wordnet, device)
    reported = [answer.status != "known" for answer in scorer.judge(views, new_senses=True)]
    new = [hidden[plain_name(target.lu)] == target.frame for target in asked]
    pairs = list(zip(reported, new, strict=True))
    yield _record("new senses, precision", share([n for r, n in pairs if r]), sum(reported), 0.77)
    yield _record("new senses, recall", share([r for r, n in pairs if n]), sum(new), 0.82)


def _prepared(
    model: RankerModel, targets: Sequence[Target], wordnet: WordNet, device: str
) -> tuple[RankerScorer, list[Views]]:
    encoder = EntryEncoder(model.recipe, wordnet, device=device, cache=True)
    entries = [Entry(plain_name(target.lu), "", (target.example,)) for target in targets]
    return model.scorer(wordnet, device=device, cache=True), encoder.views(entries)


def _frames_by_name(lexicon: TrainingSet) -> dict[str, set[str]]:
    frames = defaultdict(set)
    for labelled in lexicon.units:
        frames[labelled.entry.lu].add(labelled.frame)
    return frames


def _record(measure: str, value: float | None, count: int, target: float | None) -> Record:
    return {"measure": measure, "value": value, "target": target, "count": count}
