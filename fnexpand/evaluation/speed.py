"""The `speed` suite: the component beside spaCy and BERT, at scale, and from a cold start.

Each figure comes from a new process, so nothing heavy may be imported at the top of this module.
"""

import multiprocessing
import os
import re
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import TYPE_CHECKING, Any, NamedTuple

from fnexpand.errors import InputError
from fnexpand.files import progress
from fnexpand.lexicon.locate import framenet_root
from fnexpand.records import DEFAULT_MODEL, DEFAULT_SPACY_MODEL

if TYPE_CHECKING:
    from spacy.language import Language

COLUMNS = ("measure", "ours", "baseline", "unit", "ratio")

_ACCURATE = "accurate"
_BERT = "google-bert/bert-base-uncased"
_SENTENCE = "He snarfed the cake."
_SENTENCES_PER_PARAGRAPH = 4
# spaCy's default of 256 would leave a short text in one batch, which no real corpus is.
_PARAGRAPHS_PER_BATCH = 32
#: The words of the short text, and how often it is run. Other scorers may be ten times as slow.
_THOROUGH, _BRIEF = (10_000, 3), (2_500, 1)

Settings = dict[str, Any]


class Run(NamedTuple):
    """What one process took for its work, and before that for its first answer."""

    seconds: float
    words: int
    peak_mb: float
    start: float = 0

    @property
    def rate(self) -> float:
        return self.words / self.seconds


def measure(*, model: str = DEFAULT_MODEL, device: str = "cpu") -> list[dict[str, Any]]:
    """One record for each measure, on some of FrameNet's full text and on ten times as much.

    The cache is a new one, with only what `fnexpand download` puts there. Repeated runs are made
    in turn, and their medians count. The default scorer is measured beside `accurate`.
    """
    ours: Settings = {"model": model, "device": device}
    words, repeats = _THOROUGH if model == DEFAULT_MODEL else _BRIEF
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        short = [
            (f"{name} on {cores}", cores, _parse, folder, settings)
            for cores in (2, 1)
            for name, settings in (("spacy", None), ("component", ours))
        ]
        short.append(("elements", 2, _parse, folder, ours | {"elements": True}))
        models = [model]
        if model == DEFAULT_MODEL:
            models.append(_ACCURATE)
            short.append((_ACCURATE, 2, _parse, folder, ours | {"model": _ACCURATE}))
        plan: list[tuple[Any, ...]] = [
            ("fetch", 2, _fetch, models, folder, words),
            ("download", 2, _download, model),
            *(("another download", 2, _download, other) for other in models[1:]),
            *short * repeats,
            ("bert", 2, _encode, folder / "tiny"),
            *((size, 2, _propose, folder / size, ours) for size in ("small", "large")),
        ]
        runs: dict[str, list[Run]] = {}
        for name, cores, *call in progress(plan, "Measuring"):
            if run := _isolated(folder / "cache", cores, *call):
                runs.setdefault(name, []).append(run)
    return compare(
        {name: Run(*map(median, zip(*made, strict=True))) for name, made in runs.items()}
    )


def compare(runs: Mapping[str, Run]) -> list[dict[str, Any]]:
    """The records. A measure is of two cores unless it says otherwise."""
    spacy, ours, small, large = (
        runs[n] for n in ("spacy on 2", "component on 2", "small", "large")
    )
    rows = [
        ("speed over spaCy alone", ours.rate, spacy.rate, "words/s"),
        ("the same on one core", runs["component on 1"].rate, runs["spacy on 1"].rate, "words/s"),
        *(
            (f"the same with {name}", runs[name].rate, spacy.rate, "words/s")
            for name in (_ACCURATE, "elements")
            if name in runs
        ),
        ("speed over spaCy and BERT-base", ours.rate, runs["bert"].rate, "words/s"),
        ("memory over spaCy alone", ours.peak_mb, spacy.peak_mb, "MB"),
        ("memory on ten times the text", large.peak_mb, small.peak_mb, "MB"),
        ("time on ten times the text", large.seconds, small.seconds, "s"),
        ("start over spaCy alone", ours.start, spacy.start, "s"),
        ("download's CPU time over spaCy's start", runs["download"].seconds, spacy.start, "s"),
    ]
    return [
        dict(zip(COLUMNS, (name, round(a, 2), round(b, 2), unit, round(a / b, 3)), strict=True))
        for name, a, b, unit in rows
    ]


def write_texts(folder: Path, words: int) -> None:
    """`large` has ten times `words`. `small` is a tenth of it and `tiny` another fortieth."""
    from fnexpand.lexicon.release import Release

    sentences: dict[str, int] = {}
    total = 0
    for target in Release(framenet_root()).targets():
        if (text := " ".join(target.example.text.split())) not in sentences:
            sentences[text] = len(text.split())
            total += sentences[text]
        if total >= 10 * words:
            break
    else:
        raise InputError(f"FrameNet's full text has {total:,} words. Ask for a tenth at most.")
    order, size = list(sentences), _SENTENCES_PER_PARAGRAPH
    paragraphs = [" ".join(order[at : at + size]) for at in range(0, len(order), size)]
    for name, first, step in (("large", 0, 1), ("small", 0, 10), ("tiny", 5, 40)):
        (folder / name).write_text("\n\n".join(paragraphs[first::step]), encoding="utf-8")


def _isolated(cache: Path, cores: int, work: Callable[..., Any], *arguments: Any) -> Any:
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, _confine, (cache, cores)) as process:
        return process.submit(work, *arguments).result()


def _confine(cache: Path, cores: int) -> None:
    """Only Linux can hold a process to some cores. Elsewhere just its libraries' threads are."""
    os.environ["FNEXPAND_CACHE"] = str(cache)
    for library in ("OMP", "MKL", "OPENBLAS"):
        os.environ[f"{library}_NUM_THREADS"] = str(cores)
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def _fetch(models: list[str], folder: Path, words: int) -> None:
    from fnexpand.encoders.pretrained import EncoderSpec
    from fnexpand.scorers import read_model

    for model in models:
        read_model(model).fetch_encoders()
    write_texts(folder, words)
    EncoderSpec(_BERT, (12,)).fetch()


def _download(model: str) -> Run:
    """The CPU time of what `fnexpand download` does once the files are there."""
    from fnexpand.lexicon.download import FRAMENET, WORDNET, Pipeline, fetch
    from fnexpand.lexicon.wordnet import load_wordnet
    from fnexpand.scorers import prepare

    fetch([FRAMENET, WORDNET, Pipeline(DEFAULT_SPACY_MODEL)], lambda line: None)
    prepare(model, load_wordnet())
    return Run(process_time(), 0, _peak_mb())


def _first_answer(settings: Settings | None) -> "Language":
    import spacy

    nlp = spacy.load(DEFAULT_SPACY_MODEL)
    if settings:
        nlp.add_pipe("fnexpand", config=settings)
    nlp(_SENTENCE)
    return nlp


def _parse(folder: Path, settings: Settings | None) -> Run:
    """Another text goes first, since some tables are only loaded when a word needs them."""
    began = perf_counter()
    nlp = _first_answer(settings)
    start = perf_counter() - began

    def run(name: str) -> Run:
        text = (folder / name).read_text(encoding="utf-8")
        docs = nlp.pipe(text.split("\n\n"), batch_size=_PARAGRAPHS_PER_BATCH)
        return _timed(lambda: sum(map(len, docs)), text)

    run("tiny")
    return run("small")._replace(start=start)


def _encode(path: Path) -> Run:
    """spaCy, then all twelve layers of BERT-base in fp32 on every sentence, batched by length."""
    from tokenizers import Tokenizer

    from fnexpand.encoders.pretrained import EncoderSpec
    from fnexpand.encoders.runtime import TorchRuntime

    spec = EncoderSpec(_BERT, (12,))
    bert = TorchRuntime(spec, "cpu")
    tokenizer = Tokenizer.from_file(str(spec.folder() / "tokenizer.json"))
    tokenizer.enable_truncation(512)
    nlp, text = _first_answer(None), path.read_text(encoding="utf-8")
    docs = nlp.pipe(text.split("\n\n"), batch_size=_PARAGRAPHS_PER_BATCH)
    return _timed(lambda: bert([tokenizer.encode(s.text).ids for d in docs for s in d.sents]), text)


def _propose(path: Path, settings: Settings) -> Run:
    from fnexpand import corpus
    from fnexpand.documents.passages import Passage

    corpus.propose([Passage("", 0, _SENTENCE)], **settings)
    text = path.read_text(encoding="utf-8")
    return _timed(lambda: corpus.propose(corpus.read([path]), **settings), text)


def _timed(work: Callable[[], object], text: str) -> Run:
    began = perf_counter()
    work()
    return Run(perf_counter() - began, len(text.split()), _peak_mb())


def _peak_mb() -> float:
    if sys.platform == "linux":
        # There, `getrusage` would count the memory of the process that started this one.
        kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        return int(kilobytes[0]) * 1024 / 1e6
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
