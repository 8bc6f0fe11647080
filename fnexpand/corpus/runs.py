"""A whole corpus through the tagger: a map over its blocks and, for proposals, a merge."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any

from fnexpand.component.settings import Settings
from fnexpand.corpus.checkpoint import Checkpoint
from fnexpand.corpus.language import checked_for_language
from fnexpand.corpus.spool import Spool
from fnexpand.corpus.tagger import Tagged, Tagger, blocks
from fnexpand.documents.passages import Passage
from fnexpand.documents.reader import DocumentReader
from fnexpand.english.terms import TermCounts
from fnexpand.errors import InputError
from fnexpand.files import StrPath, progress
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.gathering.evidence import Evidence
from fnexpand.proposals.gathering.gather import with_evidence
from fnexpand.proposals.records import DEFAULT_MAX_EXAMPLES, Proposal, ProposalFile
from fnexpand.proposals.rounds import without_rejected
from fnexpand.records import DEFAULT_MODEL, DEFAULT_SPACY_MODEL
from fnexpand.scoring.folder import identity, model_folder
from fnexpand.workers import map_in_order

if TYPE_CHECKING:
    from fnexpand.elements.examples import ExampleLabeller
    from fnexpand.writer.paragraphs import Paragraph


def read(
    paths: StrPath | Iterable[StrPath],
    *,
    encoding: str = "utf-8",
    text_field: str | None = None,
    on_skip: Callable[[InputError], None] | None = None,
) -> Iterator[Passage]:
    """The passages of files and folders, as the commands read them.

    Among several files, an unreadable one goes to `on_skip`, or without it raises `InputError`.
    Text that is plainly not English gives a `UserWarning`.
    """
    reader = DocumentReader(encoding=encoding, text_field=text_field, on_skip=on_skip)
    passages = reader.read([paths] if isinstance(paths, str | os.PathLike) else paths)
    return checked_for_language(passages, warnings.warn)


def tag(passages: Iterable[Passage], **options: Any) -> Iterator[dict[str, Any]]:
    """The records of `fnexpand tag`, in the order of the text.

    `options` are `jobs`, `scheduler`, `spacy_model` and the component's settings.
    """
    return chain.from_iterable(piece.in_document() for piece in tag_passages(passages, **options))


def propose(passages: Iterable[Passage], *, min_count: int = 1, **options: Any) -> list[Proposal]:
    """The proposals of `fnexpand propose`. `options`: `max_examples`, `multiwords`, `tag`'s."""
    labeller = example_labeller(options)
    evidence = gather_evidence(passages, **options)
    lexicon = Lexicon(options.get("framenet"), options.get("expansion"))
    found = without_rejected(with_evidence(ProposalFile(), evidence, min_count, lexicon), lexicon)
    if labeller is None:
        return found
    from fnexpand.proposals.labelling import labelled

    jobs, scheduler = options.get("jobs", 1), options.get("scheduler")
    return list(labelled(ProposalFile(found), labeller, jobs=jobs, scheduler=scheduler).proposals)


def example_labeller(options: Mapping[str, Any]) -> "ExampleLabeller | None":
    """What labels proposals' examples, if these options of `propose` ask for elements."""
    names = ("elements", "model", "framenet", "expansion", "device")
    at = Settings.from_config({name: options[name] for name in names if name in options}).anchored()
    if not at.elements:
        return None
    from fnexpand.elements.examples import ExampleLabeller

    parser = options.get("spacy_model", DEFAULT_SPACY_MODEL)
    lexicon = Lexicon(at.framenet, at.expansion)
    labeller = ExampleLabeller(lexicon, at.model, at.device, spacy_model=parser)
    labeller.check()
    return labeller


def tag_passages(
    passages: Iterable[Passage], *, jobs: int = 1, scheduler: str | None = None, **settings: Any
) -> Iterator[Tagged]:
    """Every passage, also one with no target."""
    work = Tagger.configured(**settings).tag
    return chain.from_iterable(map_in_order(work, blocks(passages), jobs=jobs, scheduler=scheduler))


def gather_evidence(
    passages: Iterable[Passage],
    *,
    max_examples: int = DEFAULT_MAX_EXAMPLES,
    multiwords: bool = False,
    earlier_terms: Iterable[str] = (),
    checkpoint: Checkpoint | None = None,
    text: Spool["Paragraph"] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **settings: Any,
) -> Evidence:
    """With `multiwords`, a first pass finds the terms, to which the `earlier_terms` are added.

    Elements are labelled only for `text`, which takes every paragraph, so that nothing is resumed
    from a `checkpoint`. Otherwise few occurrences are kept, and their frames may yet change.
    """
    tagger = _following(settings | {"elements": False} if text is None else settings)
    over = partial(map_in_order, jobs=jobs, scheduler=scheduler)
    work = blocks(passages)
    with ExitStack() as stack:
        if multiwords:
            again: Spool[list[Passage]] = Spool(stack.enter_context(TemporaryFile()))
            work = again.passing(work)
            counts = reduce(TermCounts.merge, over(tagger.count_terms, work), TermCounts())
            tagger = replace(tagger, terms=tuple(sorted({*counts.terms(), *earlier_terms})))
            work = progress(again, "Tagging blocks")
        if text is not None:
            evidence = Evidence(max_examples)
            for part, paragraphs in over(
                partial(tagger.gather_whole, max_examples=max_examples), work
            ):
                evidence.merge(part)
                for paragraph in paragraphs:
                    text.add(paragraph)
            return evidence
        gather = partial(tagger.gather, max_examples=max_examples)
        if checkpoint is None:
            return reduce(Evidence.merge, over(gather, work), Evidence(max_examples))
        model = identity(model_folder(settings.get("model", DEFAULT_MODEL)))
        run = partial(over, gather)
        return checkpoint.gather(work, run, Evidence(max_examples), (gather, model))


def tag_paragraphs(
    passages: Iterable[Passage], *, multiwords: Iterable[str] = (), jobs: int = 1, **settings: Any
) -> Iterator["Paragraph"]:
    """The text for an export of proposals that were gathered before, with their `multiwords`."""
    tagger = replace(_following(settings), terms=tuple(sorted(multiwords)))
    return chain.from_iterable(map_in_order(tagger.paragraphs, blocks(passages), jobs=jobs))


def _following(settings: dict[str, Any]) -> Tagger:
    """A tagger that goes on reporting the words that expansions have made known."""
    tagger = Tagger.configured(**settings)
    return replace(tagger, followed=tuple(sorted(tagger.lexicon.added_names)))
