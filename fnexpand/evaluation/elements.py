"""The `elements` suite: frame elements in the test documents, given the gold target and frame."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fnexpand.elements.labeller import Labeller, Question
from fnexpand.elements.model import LabellerModel
from fnexpand.elements.parses import Parse, parse_texts
from fnexpand.english.pipeline import load_pipeline
from fnexpand.errors import InputError
from fnexpand.evaluation.metrics import calibration_error
from fnexpand.evaluation.realisations import accuracy
from fnexpand.files import progress
from fnexpand.lexicon.annotations import Annotation, of_document
from fnexpand.lexicon.fulltext_split import TEST
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.records import Element, Record
from fnexpand.training.elements.recipe import ElementsRecipe

TABLES = (
    ("condition", "elements", "precision", "recall", "f1", "target", "ece", "count"),
    ("condition", "gf", "pt", "labelled"),
)
_ALL, _LEMMAS, _FRAMES = "all targets", "held-out lemmas", "held-out frames"
_GOALS = {_ALL: 0.65, _LEMMAS: 0.58}


class Answer(NamedTuple):
    gold: Annotation
    parse: Parse
    found: Sequence[Element]


def run(lexicon: Lexicon, model: LabellerModel, device: str) -> tuple[list[Record], list[Record]]:
    """The records, and each target's prediction. The model's recipe says what it never saw."""
    release = lexicon.release
    test = [a for name in release.documents if name in TEST for a in of_document(release, name)]
    if not test:
        raise InputError(f"{release.root} has none of the test documents. Use FrameNet 1.7.")
    sentences = defaultdict(list)
    for gold in test:
        sentences[gold.example.text].append(gold)
    labeller, answers = Labeller(lexicon, model, device=device), []
    parses = parse_texts(list(sentences), load_pipeline())
    for some, parse in zip(progress(list(sentences.values()), "Labelling"), parses, strict=True):
        questions = [Question(parse, g.example.offsets, g.example.frame or "") for g in some]
        found = labeller.label(questions)
        answers += [Answer(gold, parse, one) for gold, one in zip(some, found, strict=True)]
    recipe = ElementsRecipe.from_json(dict(model.recipe))
    return summarise(answers, recipe, lexicon), [_prediction(answer) for answer in answers]


def summarise(answers: Sequence[Answer], recipe: ElementsRecipe, lexicon: Lexicon) -> list[Record]:
    conditions = {
        _ALL: answers,
        _LEMMAS: [answer for answer in answers if recipe.withholds_lemma(answer.gold)],
        _FRAMES: [answer for answer in answers if recipe.withholds_frame(answer.gold)],
    }
    records: list[Record] = []
    for condition, some in conditions.items():
        if some:
            cores = [_core(answer, lexicon) for answer in some]
            records += [
                {"condition": condition, "elements": "all", "target": _GOALS.get(condition)}
                | _scores(some),
                {"condition": condition, "elements": "core", "target": None} | _scores(cores),
            ]
    gf, pt, count = accuracy([a.gold for a in answers], [a.parse for a in answers])
    layers = {"condition": "gold spans", "gf": round(gf, 4), "pt": round(pt, 4), "labelled": count}
    return [*records, layers]


def _scores(answers: Sequence[Answer]) -> Record:
    found = [
        (element.confidence, Element(element.name, element.offsets) in answer.gold.example.elements)
        for answer in answers
        for element in answer.found
    ]
    right = sum(hit for _, hit in found)
    count = sum(len(answer.gold.example.elements) for answer in answers)
    return {
        "precision": round(right / max(len(found), 1), 4),
        "recall": round(right / max(count, 1), 4),
        "f1": round(2 * right / max(len(found) + count, 1), 4),
        "ece": round(calibration_error(*zip(*found, strict=True)), 4) if found else None,
        "count": count,
    }


def _core(answer: Answer, lexicon: Lexicon) -> Answer:
    example = answer.gold.example
    names = {e.name for e in lexicon.frame(example.frame or "").elements if e.core}
    gold, found = (
        [e for e in some if e.name in names] for some in (example.elements, answer.found)
    )
    example = replace(example, elements=tuple(gold))
    return Answer(replace(answer.gold, example=example), answer.parse, found)


def _prediction(answer: Answer) -> Record:
    gold, example = answer.gold, answer.gold.example
    return {
        "document": gold.document,
        "sentence_id": gold.sentence_id,
        "offsets": example.offsets,
        "lu": gold.lu,
        "frame": example.frame,
        "true_elements": [element.as_record(example.text) for element in example.elements],
        "elements": [element.as_record(example.text) for element in answer.found],
    }
