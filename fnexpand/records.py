"""What goes into the scorer and what comes out of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

Status = Literal["assigned", "anomalous", "known"]

#: One `[start, end)` pair of code-point offsets for each unbroken part of a target.
Offsets = tuple[tuple[int, int], ...]

#: A line of `--format jsonl`.
Record = dict[str, Any]

#: Those that are tagged in text. An entry may have any of FrameNet's.
PARTS_OF_SPEECH = ("n", "v", "a", "adv")
DEFAULT_MODEL = "fast"
SHIPPED_MODELS = (DEFAULT_MODEL, "accurate")
DEFAULT_SPACY_MODEL = "en_core_web_sm"
DEFAULT_SPANS_KEY = "fnexpand"
DEFAULT_BATCH_SIZE = 256
#: What `analyze` compares. The default scorer needs this encoder, so it is there already.
DEFAULT_ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", DEFAULT_MODEL)
DEFAULT_ANOMALY_RECALL = 0.6
NO_DEFINITION = "A definition is needed."


@dataclass(frozen=True)
class Element:
    """Where a frame element is expressed in a sentence, and the probability that this is right."""

    name: str
    offsets: Offsets
    confidence: float = 1.0

    def as_record(self, text: str) -> Record:
        """As JSON has it. `text` is that in which the offsets count."""
        return {
            "name": self.name,
            "text": " ".join(text[start:end] for start, end in self.offsets),
            "offsets": [list(part) for part in self.offsets],
            "confidence": self.confidence,
        }


@dataclass(frozen=True)
class Example:
    """A sentence with one target in it. The offsets count from the sentence's start.

    Once it has been labelled, `frame` is the frame that its `elements` belong to, and `checked`
    says whether a person has passed them.
    """

    text: str
    offsets: Offsets
    source: str = ""
    elements: tuple[Element, ...] = field(default=(), repr=False)
    frame: str | None = field(default=None, repr=False)
    checked: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Entry:
    """A word to place, as `spin up.v`, with whatever is known of its sense."""

    lu: str
    definition: str = ""
    examples: tuple[Example, ...] = ()


# Candidates and neighbours are plain dictionaries, since JSON and spaCy's DocBin must store them.
class Candidate(TypedDict):
    frame: str
    probability: float


class Neighbour(TypedDict):
    lu: str
    frame: str
    similarity: float


@dataclass(frozen=True)
class Assignment:
    """The scorer's answer for one entry. `frame` is None when the entry is anomalous."""

    lu: str
    status: Status
    frame: str | None
    confidence: float
    anomaly_score: float
    candidates: list[Candidate]
    neighbours: list[Neighbour]
    reconstruction_error: float
    #: Where an unseen word lies in the scorer's space, a signed byte a dimension, for draft frames.
    vector: bytes = field(default=b"", repr=False)
    #: The word's likeliest synset, such as `stake.n.01`, if WordNet has the word.
    sense: str | None = field(default=None, repr=False)


class _Origin(TypedDict, total=False):
    #: The scorer's identity, which Docs that fnexpand 0.1 tagged lack.
    scorer: int


class Pooling(_Origin):
    """A scorer's calibration for several occurrences of a word, judged together.

    It travels with each tagged Doc, so that proposals can be made without the scorer.
    `threshold` is τ for one sentence and `pooled_threshold` is τ for very many. `confidence`
    holds the weights that `fnexpand.scoring.pooling.judge` applies.
    """

    threshold: float
    pooled_threshold: float
    confidence: list[float]
