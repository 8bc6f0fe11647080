"""The `speed` suite: the component beside spaCy and BERT, at scale, and from a cold start.

Each figure comes from a new process, so nothing heavy may be imported at the top of this module.
"""

import multiprocessing
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from fnexpand.errors import InputError
from fnexpand.files import progress
from fnexpand.lexicon.locate import cache_folder, framenet_root
from fnexpand.records import DEFAULT_MODEL, DEFAULT_SPACY_MODEL

if TYPE_CHECKING:
    from spacy.language import Language

COLUMNS = ("measure", "ours", "baseline", "unit", "ratio", "target", "met", "peak_mb")

_BERT = "google-bert/bert-base-uncased"
_SENTENCE = "He snarfed the cake."
_SENTENCES_PER_PARAGRAPH = 4
# spaCy's default of 256 would leave a short text in one batch, which no real corpus is.
_PARAGRAPHS_PER_BATCH = 32
_MEMORY_LIMIT_MB = 1500
_REPEATS = 3

Settings = dict[str, str]


class Run(NamedTuple):
    seconds: float
    words: int
    peak_mb: float


def measure(
    *, model: str = DEFAULT_MODEL, device: str = "cpu", words: int = 10_000
) -> list[dict[str, Any]]:
    """One record for each target, measured on `words` of FrameNet's full text and ten times that.

    The cache is a new one, with only what `fnexpand download` puts there. Short runs are made
    three times, in turn, and the median counts.
    """
    ours = {"model": model, "device": device}
    with TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        _isolated(cache_folder(), _prepare, model, cache, words)
        small, large, tiny = (Path(scratch, name) for name in ("small", "large", "tiny"))
        short: list[tuple[Any, ...]] = [
            ("spacy", _parse, small, None),
            ("component", _parse, small, ours),
            ("small", _propose, small, ours),
            ("spacy_start", _start, None),
            ("start", _start, ours),
        ]
        plan = [*short * _REPEATS, ("bert", _encode, tiny), ("large", _propose, large, ours)]
        runs: dict[str, list[Run]] = {}
        for name, *call in progress(plan, "Measuring"):
            runs.setdefault(name, []).append(_isolated(cache, *call))
    return compare(**{name: sorted(made)[len(made) // 2] for name, made in runs.items()})


def compare(
    *, spacy: Run, component: Run, bert: Run, small: Run, large: Run, spacy_start: Run, start: Run
) -> list[dict[str, Any]]:
    """The records. `peak_mb` is that of the process behind `ours`."""
    rate, alone, with_bert = (run.words / run.seconds for run in (component, spacy, bert))
    rows = [
        ("speed over spaCy alone", component, rate, alone, "words/s", ">=", 0.5),
        ("speed over spaCy and BERT-base", component, rate, with_bert, "words/s", ">=", 5),
        ("time on ten times the text", large, large.seconds, small.seconds, "s", "<=", 11),
        ("memory on ten times the text", large, large.peak_mb, small.peak_mb, "MB", "<=", 1.2),
        ("memory over the limit", large, large.peak_mb, _MEMORY_LIMIT_MB, "MB", "<=", 1),
        ("start over spaCy alone", start, start.seconds, spacy_start.seconds, "s", "<=", 2.5),
    ]
    return [
        {
            "measure": name,
            "ours": round(ours, 2),
            "baseline": round(baseline, 2),
            "unit": unit,
            "ratio": round(ours / baseline, 3),
            "target": f"{sign} {target}",
            "met": ours / baseline >= target if sign == ">=" else ours / baseline <= target,
            "peak_mb": round(run.peak_mb),
        }
        for name, run, ours, baseline, unit, sign, target in rows
    ]


def write_texts(folder: Path, words: int) -> None:
    """`large` has ten times `words`. `small` is a tenth of it and `tiny` a fortieth, evenly."""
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
    for name, step in (("large", 1), ("small", 10), ("tiny", 40)):
        (folder / name).write_text("\n\n".join(paragraphs[::step]), encoding="utf-8")


def _isolated(cache: Path, work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _use, (cache,)) as process:
        return process.submit(work, *arguments).result()


def _use(cache: Path) -> None:
    os.environ["FNEXPAND_CACHE"] = str(cache)


def _prepare(model: str, cache: Path, words: int) -> None:
    from fnexpand.encoders.pretrained import EncoderSpec
    from fnexpand.lexicon.wordnet import load_wordnet
    from fnexpand.scorers import prepare

    write_texts(cache.parent, words)
    EncoderSpec(_BERT, (12,)).fetch()
    prepare(model, load_wordnet(), copy=cache)


def _first_answer(settings: Settings | None) -> "Language":
    import spacy

    nlp = spacy.load(DEFAULT_SPACY_MODEL)
    if settings:
        nlp.add_pipe("fnexpand", config=settings)
    nlp(_SENTENCE)
    return nlp


def _start(settings: Settings | None) -> Run:
    return _timed(lambda: _first_answer(settings), _SENTENCE)


def _parse(path: Path, settings: Settings | None) -> Run:
    nlp, text = _first_answer(settings), path.read_text(encoding="utf-8")
    docs = nlp.pipe(text.split("\n\n"), batch_size=_PARAGRAPHS_PER_BATCH)
    return _timed(lambda: sum(map(len, docs)), text)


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


def _propose(path: Path, settings: dict[str, Any]) -> Run:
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
