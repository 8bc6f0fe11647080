"""The paper's future work, on documents that nothing was trained on."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from sklearn.decomposition import PCA

from fnexpand.arrays import Floats
from fnexpand.encoders.runtime import own_randomness
from fnexpand.english.pipeline import load_pipeline
from fnexpand.errors import InputError
from fnexpand.evaluation.finder import product_finder
from fnexpand.files import progress
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import DEFAULT_MODEL, Record
from fnexpand.research.frame_space.cooccurrence import cooccurrence
from fnexpand.research.frame_space.fulltext import GROUPINGS, FullText
from fnexpand.research.frame_space.measures import GroupedPoints, measure
from fnexpand.research.frame_space.prediction import best_threshold, f1_scores, tagged_sets
from fnexpand.research.frame_space.spaces import ScorerSpace, SentenceSpace, encode, grouped
from fnexpand.research.frame_space.summary import summarise
from fnexpand.research.frame_space.tuning import Head, fine_tune, layers_of
from fnexpand.scoring.folder import model_folder, read_folder
from fnexpand.scoring.ranker.model import RankerModel
from fnexpand.scoring.training_set import read_training_set
from fnexpand.training.ranker import refit

_TEST_SHARE = 0.2
#: Of the training documents, this share is kept back to set thresholds.
_VALIDATION_SHARE = 0.1
_REDUCED = 32
_FEWEST_DOCUMENTS = 5


class Experiments:
    """Making it refuses what would otherwise fail only after minutes of work."""

    def __init__(
        self, release: Release, text: FullText, spaces: Sequence[SentenceSpace], device: str
    ) -> None:
        if (count := len(text.groups("document"))) < _FEWEST_DOCUMENTS:
            raise InputError(
                f"Fine-tuning splits the full text by document, and needs {_FEWEST_DOCUMENTS}. "
                f"{release.root} has {count}. Use a release with more, such as FrameNet 1.7."
            )
        for space in spaces:
            layers_of(space.load())
        self._nlp = load_pipeline()
        self._release, self._text, self._spaces, self._device = release, text, spaces, device
        rest, self._test = text.split(_TEST_SHARE)
        self._training, self._validation = rest.split(_VALIDATION_SHARE)
        self._frames = sorted({*release.frame_names, *text.groups("frame")})

    def run(self) -> list[Record]:
        with own_randomness(self._device):
            records = [record for space in self._spaces for record in self._encoder(space)]
        return [*records, self._most_frequent(), *self._tagger()]

    def _encoder(self, space: SentenceSpace) -> Iterator[Record]:
        torch.manual_seed(0)
        parts = self._training, self._validation, self._test
        vectors = [space.vectors(part.sentences) for part in parts]
        # The head learns only the frames that it can.
        frames = self._training.groups("frame")
        member = self._training.membership("frame")
        head = Head(vectors[0], member)
        yield from self._variant(space.name, "frozen", vectors, head, frames)
        network = space.load()
        tuned = fine_tune(network, head, self._training.sentences, member)
        held = [encode(network, part.sentences) for part in progress(parts[1:], "Encoding")]
        yield from self._variant(space.name, "fine-tuned", [tuned, *held], head, frames)

    def _variant(
        self, name: str, variant: str, vectors: list[Floats], head: Head, frames: list[str]
    ) -> Iterator[Record]:
        training, validation, test = vectors
        width = min(_REDUCED, *training.shape)
        reduced = PCA(width, random_state=0).fit(training).transform(test)
        for label, some in ((variant, test), (f"{variant}, PCA {width}", reduced)):
            for grouping in GROUPINGS:
                yield from _summary(name, label, grouping, grouped(some, self._test, grouping))

        def scores(some: Floats) -> Floats:
            logits = head.logits(some)
            wide = np.full((len(some), len(self._frames)), -1e9)
            wide[:, np.searchsorted(self._frames, frames)] = logits
            return wide

        yield self._predicted(f"{name}, {variant}", scores(validation), scores(test))
        pairs = cooccurrence(test, self._test.membership("frame"), self._test.groups("frame"))
        yield {"kind": "cooccurrence", "encoder": name, "variant": variant, **pairs}

    def _most_frequent(self) -> Record:
        shares = self._training.membership("frame", self._frames).mean(0)
        parts = (np.tile(shares, (len(p.sentences), 1)) for p in (self._validation, self._test))
        return self._predicted("the most frequent frames", *parts)

    def _predicted(self, system: str, validation: Floats, test: Floats) -> Record:
        threshold = best_threshold(self._validation.membership("frame", self._frames), validation)
        return self._prediction(system, test >= threshold)

    def _prediction(self, system: str, sets: np.ndarray) -> Record:
        scores = f1_scores(self._test.membership("frame", self._frames), sets)
        return {"kind": "prediction", "system": system, **scores, "sentences": len(sets)}

    def _tagger(self) -> Iterator[Record]:
        """The shipped scorer has seen the test documents, so all that reads sentences is refitted.

        Only known words are tagged, for which the ranker, which is kept, is never asked.
        """
        model, wordnet = read_folder(model_folder(DEFAULT_MODEL), RankerModel.of), load_wordnet()
        lexicon = read_training_set(
            self._release,
            exemplars=model.recipe.exemplars,
            targets=self._text.targets,
            withheld=self._test.targets,
        )
        model = refit(model, lexicon, wordnet, self._device)
        space = ScorerSpace(DEFAULT_MODEL, model, wordnet, self._device)
        for grouping in GROUPINGS:
            yield from _summary(
                space.name, "refitted", grouping, space.points(self._test, grouping)
            )
        finder = product_finder(self._release)
        scorer = model.scorer(wordnet, device=self._device, cache=True)
        sets = tagged_sets(self._nlp, scorer, finder, self._test.sentences, self._frames)
        yield self._prediction("fnexpand's tagger", sets)


def _summary(encoder: str, variant: str, grouping: str, points: GroupedPoints) -> Iterator[Record]:
    if len(points.groups) > 1:
        keys = {"kind": "test", "encoder": encoder, "variant": variant, "grouping": grouping}
        yield keys | summarise(points, measure(points))
