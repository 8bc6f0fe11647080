"""How a labeller is trained, and which of the release's annotations it may see."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pydantic import StrictBool, StrictInt

from fnexpand.errors import InputError
from fnexpand.files import progress
from fnexpand.lexicon.annotations import Annotation, of_document, of_unit, sentence_keys
from fnexpand.lexicon.fulltext_split import DEVELOPMENT, TEST
from fnexpand.lexicon.names import lemma, plain_name
from fnexpand.lexicon.release import Release
from fnexpand.training.splits import is_held
from fnexpand.validation import Count, no_other_settings, validated

ELEMENTS_RECIPE = "elements"
#: In a release without the development documents, one sentence in so many takes their place.
_SET_ASIDE = 20


@no_other_settings
@dataclass(frozen=True)
class ElementsRecipe:
    """`exemplars` is the most for each LU. `seed` picks the tenth of the lemmas that are withheld.

    With `withhold_frames` it also picks a tenth of the frames, and with no seed neither.
    """

    epochs: Count = 4
    exemplars: Count | None = None
    seed: StrictInt | None = 1
    withhold_frames: StrictBool = False

    @classmethod
    def from_json(cls, settings: dict[str, Any]) -> "ElementsRecipe":
        return validated(cls, {name: value for name, value in settings.items() if name != "base"})

    def withholds_lemma(self, annotation: Annotation) -> bool:
        return self.seed is not None and is_held(lemma(plain_name(annotation.lu)), self.seed)

    def withholds_frame(self, annotation: Annotation) -> bool:
        frame = annotation.example.frame or ""
        return self.seed is not None and self.withhold_frames and is_held(frame, self.seed)


def choose(
    release: Release, recipe: ElementsRecipe
) -> tuple[Sequence[Annotation], Sequence[Annotation]]:
    """What to learn from, and what to calibrate on. Neither has a test document's sentence."""
    running = [a for name in release.documents for a in of_document(release, name)]
    # The files of the LUs repeat the full text.
    repeated, closed = (
        sentence_keys(running),
        sentence_keys([a for a in running if a.document in TEST]),
    )
    every = [*running]
    for unit in progress(release.reviewed_units, "Reading the exemplars"):
        own = (
            a for a in of_unit(release, unit) if a.finished and not repeated & sentence_keys([a])
        )
        every += islice(own, recipe.exemplars)
    allowed = [
        a
        for a in every
        if not (
            closed & sentence_keys([a]) or recipe.withholds_lemma(a) or recipe.withholds_frame(a)
        )
    ]
    aside = [a for a in allowed if a.document in DEVELOPMENT] or [
        a for a in allowed if zlib.crc32(a.example.text.encode()) % _SET_ASIDE == 0
    ]
    closed = sentence_keys([*aside, *(a for a in running if a.document in DEVELOPMENT)])
    lessons = [a for a in allowed if not closed & sentence_keys([a])]
    if not all(any(a.example.elements for a in some) for some in (lessons, aside)):
        raise InputError(
            f"{release.root} has too few sentences with frame elements to train a labeller. "
            "Give a whole release."
        )
    return lessons, aside
