"""The shipped labeller, on sentences that FrameNet does not have."""

import random
from itertools import pairwise

import pytest
import torch

from fnexpand.elements import model
from fnexpand.elements.labeller import Labeller, Question
from fnexpand.elements.parses import Parse
from fnexpand.elements.spans import all_spans, describe
from fnexpand.errors import ModelError
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.new_frames import NewElement, NewFrame, NewRelation


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon()


@pytest.fixture(scope="module")
def ask(nlp):
    def question(marked, frame):
        start, text = marked.index("["), marked.replace("[", "").replace("]", "")
        return Question(Parse.of(nlp(text)[:]), ((start, marked.index("]") - 1),), frame)

    return question


def named(labeller, question):
    (elements,) = labeller.label([question])
    return {e.name: e.as_record(question.parse.text)["text"] for e in elements}


@pytest.mark.parametrize(
    ("sentence", "frame", "expected"),
    [
        (
            "The boy [snarfed] a whole pizza.",
            "Ingestion",
            {"Ingestor": "The boy", "Ingestibles": "a whole pizza"},
        ),
        (
            "A whole pizza was [snarfed] by the boy.",
            "Ingestion",
            {"Ingestor": "by the boy", "Ingestibles": "A whole pizza"},
        ),
        (
            "She [flogged] her old bicycle to a neighbour.",
            "Commerce_sell",
            {"Seller": "She", "Goods": "her old bicycle", "Buyer": "to a neighbour"},
        ),
        (
            "We wanted to [skedaddle] from the barn.",
            "Fleeing",
            {"Self_mover": "We", "Source": "from the barn"},
        ),
    ],
)
def test_unseen_words_get_their_elements(lexicon, ask, sentence, frame, expected):
    assert named(Labeller(lexicon), ask(sentence, frame)) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_users_elements_are_known_by_what_is_said_of_them(lexicon, ask, order):
    elements = (
        NewElement("Brewer", True, "The person who makes the drink."),
        NewElement("Drink", True, "The beverage that is made."),
        NewElement("Time", False, "When the brewing happens."),
    )
    frame = NewFrame(9001, "Brewing", "A Brewer makes a Drink.", elements[::order])
    found = named(
        Labeller(lexicon, new_frames=[frame]),
        ask("The monks [brewed] a dark ale last winter.", "Brewing"),
    )
    assert found == {"Brewer": "The monks", "Drink": "a dark ale", "Time": "last winter"}


@pytest.mark.parametrize(("eater", "eaten"), [("Alpha", "Beta"), ("Beta", "Alpha")])
def test_elements_with_blank_names_are_known_by_their_relations(lexicon, ask, eater, eaten):
    relation = NewRelation(
        "Inheritance", parent="Ingestion", elements={eater: "Ingestor", eaten: "Ingestibles"}
    )
    frame = NewFrame(9001, "Bolting", "", (NewElement("Alpha"), NewElement("Beta")), (relation,))
    found = named(
        Labeller(lexicon, new_frames=[frame]), ask("The boy [snarfed] a whole pizza.", "Bolting")
    )
    assert found == {eater: "The boy", eaten: "a whole pizza"}


def test_a_frame_that_nobody_defines_has_no_elements(lexicon, ask):
    assert named(Labeller(lexicon), ask("The boy [snarfed] a pizza.", "Snarfing")) == {}


def test_elements_lie_apart_in_any_text_whatever_the_batch(lexicon, nlp):
    rng = random.Random(0)
    words = ["she", "gave", "him", "the", "café", "🙂", "to", "\n", "  ", "\u200b", "x" * 300, "."]
    questions = []
    for length in (1, 2, 5, 20, 60, 130, 260):
        parse = Parse.of(nlp(" ".join(["gave", *rng.choices(words, k=length - 1)]))[:])
        for word in {0, rng.randrange(len(parse)), len(parse) - 1}:
            questions.append(Question(parse, ((parse.starts[word], parse.ends[word]),), "Giving"))
    labeller = Labeller(lexicon)
    answers = labeller.label(questions)
    assert any(answers)
    assert answers == [labeller.label([question])[0] for question in questions]
    for (parse, _, _), elements in zip(questions, answers, strict=True):
        spans = [span for element in elements for span in element.offsets]
        assert all(start in parse.starts and end in parse.ends for start, end in spans)
        assert all(one[1] <= other[0] for one, other in pairwise(spans))
        assert all(0 < element.confidence < 1 for element in elements)


def test_a_spans_highest_word_is_that_of_the_parse(nlp):
    parse = Parse.of(nlp("When the rain stopped, she sold her old bicycle to a man from Leeds.")[:])
    heads = torch.tensor([[word if head < 0 else head for word, head in enumerate(parse.heads)]])
    highest, _ = describe(heads, torch.arange(len(parse))[None] == 6)
    spans = all_spans(len(parse)).T.tolist()
    assert highest[0].tolist() == [parse.head_of(range(a, b + 1)) for a, b in spans]


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:-9] + bytes([b[-9] ^ 1]) + b[-8:]]
)
def test_a_damaged_labeller_is_refused(tmp_path, damage):
    file = tmp_path / "elements.safetensors"
    file.write_bytes(damage(model.labeller_file("fast").read_bytes()))
    with pytest.raises(ModelError, match=r"damaged .* Copy it again"):
        model.read_labeller(file)


def test_a_labeller_from_a_later_release_asks_for_an_upgrade(monkeypatch):
    monkeypatch.setattr(model, "FORMAT_VERSION", 0)
    with pytest.raises(ModelError, match="Upgrade fnexpand"):
        model.read_labeller(model.labeller_file("fast"))
