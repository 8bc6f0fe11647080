"""`fnexpand.analyze`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fnexpand.encoders.runtime import check_device
from fnexpand.errors import InputError
from fnexpand.files import StrPath, atomic_write
from fnexpand.lexicon.lexicon import Folders, Lexicon
from fnexpand.proposals.gathering.glosses import uncredited
from fnexpand.proposals.records import Proposal
from fnexpand.proposals.storage import files
from fnexpand.records import DEFAULT_ENCODERS, Entry, Record
from fnexpand.report import frame_space
from fnexpand.research.frame_space.experiments import Experiments
from fnexpand.research.frame_space.fulltext import GROUPINGS, FullText
from fnexpand.research.frame_space.layout import Layout
from fnexpand.research.frame_space.measures import GroupedPoints, measure
from fnexpand.research.frame_space.spaces import AnySpace, SentenceSpace, open_space
from fnexpand.research.frame_space.summary import by_group, summarise

#: More proposals than this would hide the frames, and take long to encode.
_MOST_PROPOSALS = 1000


@dataclass(frozen=True)
class Analysis:
    """`records` are what the command prints. `frames` has, by encoder, a record for each frame.

    `counts` are those of the full text, and `proposals` the spots of the proposals, by encoder.
    """

    records: list[Record]
    frames: dict[str, list[Record]] = field(repr=False)
    counts: dict[str, int]
    proposals: dict[str, list[Record]] = field(repr=False)

    def save(self, path: StrPath) -> None:
        """Write the report, as one HTML file that needs no other."""
        page = frame_space.render(self.records, self.frames, self.proposals, self.counts)
        with atomic_write(path, errors="replace") as file:
            file.write(page)


def analyze(
    encoders: StrPath | Iterable[StrPath] = DEFAULT_ENCODERS,
    *,
    framenet: StrPath | None = None,
    proposals: Iterable[Proposal] | StrPath = (),
    expansion: Folders = None,
    fine_tune: bool = False,
    device: str = "cpu",
) -> Analysis:
    """Measure how the sentences of FrameNet's full text lie in each encoder's space.

    Args:
        encoders: Sentence encoders by Hugging Face name or folder, and scorers (`fast`,
            `accurate`, or a folder from `fnexpand train`).
        framenet: A release with full text; by default, NLTK's FrameNet 1.7.
        proposals: Proposals, or a file from `fnexpand propose`, whose words are put on the map.
        expansion: One or more earlier exports, if that file names their new frames.
        fine_tune: Also train on four fifths of the documents, and measure on the rest.
        device: `cpu` or `cuda`.
    """
    check_device(device)
    names = [encoders] if isinstance(encoders, str | os.PathLike) else list(encoders)
    if not names:
        raise InputError("There is no encoder to analyse. Name at least one.")
    lexicon = Lexicon(framenet, expansion)
    release = lexicon.release
    text = FullText.of(release)
    if isinstance(proposals, str | os.PathLike):
        proposals = files.read(proposals, lexicon).proposals
    wanted = sorted((p for p in proposals if p.decision != "reject"), key=lambda p: -p.count)
    spaces = [open_space(name, device) for name in dict.fromkeys(map(str, names))]
    tunable = [space for space in spaces if isinstance(space, SentenceSpace)]
    experiments = Experiments(release, text, tunable, device) if fine_tune else None

    records, frames, spots = [], {}, {}
    for space in spaces:
        for grouping in (g for g in GROUPINGS if len(text.groups(g)) > 1):
            points = space.points(text, grouping)
            measures = measure(points)
            keys = {"kind": "summary", "encoder": space.name, "grouping": grouping}
            records.append(keys | summarise(points, measures))
            if grouping == "frame":
                frames[space.name], spots[space.name] = _mapped(
                    space, points, by_group(points, measures), wanted[:_MOST_PROPOSALS]
                )
    if experiments:
        records += experiments.run()
    counts = {
        "frames": len(text.groups("frame")),
        "corpora": len(text.groups("corpus")),
        "documents": len(text.groups("document")),
        "sentences": len(text.sentences),
        "proposals": len(wanted),
    }
    return Analysis(records, frames, counts, spots)


def _mapped(
    space: AnySpace, points: GroupedPoints, frames: list[Record], proposals: Sequence[Proposal]
) -> tuple[list[Record], list[Record]]:
    layout = Layout(points)
    entries = [Entry(p.lu, uncredited(p.definition), p.examples) for p in proposals]
    spots = layout.words(space.place(entries)) if entries else []
    return [frame | spot for frame, spot in zip(frames, layout.frames(), strict=True)], [
        {"lu": p.lu, "frame": p.frame, "count": p.count, **spot}
        for p, spot in zip(proposals, spots, strict=True)
    ]
