"""An export as a folder, which appears whole or not at all."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.errors import InputError
from fnexpand.files import StrPath, atomic_folder, check_writable
from fnexpand.lexicon import manifest
from fnexpand.lexicon.lexicon import Folders, Lexicon
from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.manifest import Manifest
from fnexpand.lexicon.release import Release
from fnexpand.lexicon.wordnet import CREDIT
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile
from fnexpand.proposals.storage import files as proposal_files
from fnexpand.proposals.storage import frame_files
from fnexpand.workspace import clear_up
from fnexpand.writer.hand_edits import checksums, rescue
from fnexpand.writer.indexes import XmlWriter
from fnexpand.writer.labelling import Labelling
from fnexpand.writer.linking import Linker
from fnexpand.writer.paragraphs import Paragraph, paragraphs
from fnexpand.writer.selection import select

if TYPE_CHECKING:
    from spacy.tokens import Doc

_FRAMES = "frames.yaml"
_README = """\
An expansion of FrameNet Release {version}, made with fnexpand

The lexical units of status Proposed or Accepted were placed in their frames by a program, and
only the Accepted ones have been reviewed. They, and the frames in expansion.json, are not the
work of the FrameNet project. proposals.csv lists them with the proposals that were left out.
Annotation of status AUTO_APP in those units, and in the documents of the corpus fnexpand, is a
program's, and nobody has checked it.

All else is from FrameNet (https://framenet.icsi.berkeley.edu), and is under the licence of that
release; for 1.7 it is CC BY 3.0. Definitions that say so are from {wordnet}.
The new sentences stay under the terms of the texts that they come from.
"""


@dataclass(frozen=True)
class Summary:
    """What an export holds. `left_out` counts the other proposals by the reason.

    `documents` and `targets` are those of the full text.
    """

    folder: Path
    proposed: int
    accepted: int
    new_frames: int
    left_out: Mapping[str, int]
    warnings: tuple[str, ...] = ()
    documents: int = 0
    targets: int = 0


def export(
    proposals: Iterable[Proposal] | ProposalFile | StrPath,
    folder: StrPath,
    *,
    framenet: StrPath | None = None,
    expansion: Folders = None,
    force: bool = False,
    merged: bool = False,
    accepted_only: bool = False,
    drafts: Iterable[DraftFrame] = (),
    frames: StrPath | None = None,
    elements: bool = False,
    fulltext: "Iterable[Doc | Paragraph] | Doc | None" = None,
    labeller: ExampleLabeller | None = None,
) -> Summary:
    """Write proposals, or a proposal file, as a FrameNet that NLTK opens.

    Args:
        framenet: The release that is expanded; NLTK's 1.7 by default.
        expansion: One or more earlier exports, if proposals were assigned to their new frames.
        force: Replace an earlier export in `folder`.
        merged: Write the whole release too.
        accepted_only: Leave out the undecided proposals.
        drafts: Draft frames besides a proposal file's own. The accepted ones are exported.
        frames: A YAML file of frames of your own.
        elements: Label the sentences that have no frame elements, or those of another frame.
        fulltext: Tagged Docs, to be written as full-text documents. Consecutive Docs with one
            `doc._.fn_source` are the paragraphs of one document.
        labeller: For the commands, whose flags may choose another model, parser or device.
    """
    lexicon = Lexicon(framenet, expansion)
    release = lexicon.release
    replaced = check_destination(folder, framenet=release.root, force=force)
    earlier = lexicon.new_frames
    own = frame_files.read(frames, lexicon) if frames else None
    if isinstance(proposals, str | os.PathLike):
        proposals = proposal_files.read(proposals, lexicon, written=own)
    elif not isinstance(proposals, ProposalFile):
        proposals = ProposalFile(list(proposals))
    file = ProposalFile(proposals.proposals, [*proposals.frames, *drafts])
    if own:
        file = own.joined_to(file, FrameNames(lexicon))

    earlier_ids = replaced.units if replaced else {}
    selection = select(
        file,
        lexicon,
        accepted_only=accepted_only,
        earlier_ids=earlier_ids,
        borrow=fulltext is not None,
    )
    if not selection.units and fulltext is None:
        raise InputError(_nothing_to_export(selection.left_out))
    labeller = replace(labeller or ExampleLabeller(lexicon), new_frames=selection.frames)
    labelling = Labelling(labeller, elements)
    units = {borrowed.proposal: borrowed.unit.id for borrowed in selection.borrowed}
    units |= {unit.proposal: unit.id for unit in selection.units}

    target = Path(folder).expanduser().resolve()
    users_own: list[str] = []
    warnings = list(selection.warnings)
    with atomic_folder(target, keep=users_own) as new:
        xml = XmlWriter(new, release, labelling, merged=merged)
        xml.write_units(selection)
        documents = targets = 0
        if fulltext is not None:
            linker = Linker(file, selection, lexicon)
            documents, targets = xml.write_texts(paragraphs(fulltext), linker)
            if not units and not targets:
                raise InputError(_nothing_to_export(selection.left_out))
        editable = [*xml.finish(), manifest.PROPOSALS]
        warnings += labelling.warnings
        _write_readme(new / "README.txt", release)
        warnings += proposal_files.write_listing(new / manifest.PROPOSALS, file)
        if selection.frames:
            (new / _FRAMES).write_text(frame_files.as_yaml(selection.frames), encoding="utf-8")
            editable.append(_FRAMES)
        written = sorted({manifest.NAME, *os.listdir(new)})
        sums = checksums(new, editable)
        Manifest(release.version, merged, units, selection.frames, written, sums).write(new)
        if replaced:
            warnings += rescue(target, replaced, new)
            users_own += set(os.listdir(target)) - {*replaced.files, *written}
        elif target.exists():
            target.rmdir()  # Fails, rather than loses a file, if the folder has filled meanwhile.

    accepted = sum(unit.accepted for unit in selection.units)
    proposed = len(selection.units) - accepted
    used = {unit.frame for unit in selection.units} | {frame.name for frame in earlier}
    warnings.extend(
        f"The new frame {frame.name} has no words."
        for frame in selection.frames
        if frame.name not in used
    )
    counts = proposed, accepted + len(selection.borrowed), len(selection.frames)
    return Summary(Path(folder), *counts, selection.left_out, tuple(warnings), documents, targets)


def check_destination(
    folder: StrPath, *, framenet: StrPath | None = None, force: bool = False
) -> Manifest | None:
    """Refuse a folder that an export may not take. Return the earlier export in it, if any."""
    target, root = Path(folder).expanduser().resolve(), framenet_root(framenet).resolve()
    if target.is_relative_to(root) or root.is_relative_to(target):
        raise InputError(f"{folder} overlaps the FrameNet release, {root}. Choose another folder.")
    check_writable(target.parent)
    clear_up(target)
    if not target.exists():
        return None
    if not target.is_dir():
        raise InputError(f"{folder} is a file. Give a new or empty folder.")
    if Path.cwd().is_relative_to(target):
        raise InputError(
            f"An export cannot replace the working folder. Name another than {folder}, or leave it."
        )
    if not any(target.iterdir()):
        return None
    if not (target / manifest.NAME).is_file():
        raise InputError(
            f"{folder} is not empty and is not an earlier export. Give a new or empty folder."
        )
    if not force:
        raise InputError(f"{folder} holds an earlier export. Use --force to replace it.")
    return Manifest.read(target)


def _nothing_to_export(left_out: Mapping[str, int]) -> str:
    if not left_out:
        return "There is nothing to export, since there are no proposals."
    counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
    return (
        f"There is nothing to export ({counts}), and FrameNet's schema needs at least one LU. "
        "Accept a proposal with a frame in `fnexpand review`, or lower --anomaly-recall."
    )


def _write_readme(path: Path, release: Release) -> None:
    """Our note, ahead of the release's own where that has been copied."""
    note = _README.format(version=release.version, wordnet=CREDIT).encode()
    path.write_bytes(note + b"\n\n" + path.read_bytes() if path.exists() else note)
