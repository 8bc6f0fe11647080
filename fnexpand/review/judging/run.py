"""Asking about a file's undecided proposals, several at once, and saving as the replies come."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool

from fnexpand.errors import FnexpandError
from fnexpand.files import progress
from fnexpand.proposals.decisions.opinions import with_opinion
from fnexpand.proposals.records import Opinion, Proposal, ProposalFile, by_worth
from fnexpand.proposals.storage.store import Store
from fnexpand.review.catalogue import catalogue_of
from fnexpand.review.judging import question
from fnexpand.review.judging.client import Client, ServerError, SetupError
from fnexpand.review.judging.shortlist import Shortlist

#: After so many failed requests in a row, the server is taken to be down or out of quota.
_FAILURES = 8
#: A large file is saved less often, so that saving takes no more than about this share of a run.
_SAVING_SHARE = 0.05


@dataclass
class Outcome:
    """`left` counts the undecided proposals that still lack the model's opinion."""

    left: int
    opinions: dict[str, Opinion] = field(default_factory=dict)
    failed: int = 0
    #: Why the run ended early, if it did.
    stopped: FnexpandError | None = None


def judge(
    store: Store, client: Client, *, limit: int | None, jobs: int, warn: Callable[[str], None]
) -> Outcome:
    """The worthiest come first. One that this model has judged is not asked about again."""
    waiting = [p for p in by_worth(store.load().proposals) if _waits(p, client.model)]
    outcome = Outcome(len(waiting))
    if not (asked := waiting[:limit]):
        return outcome
    catalogue = catalogue_of(store.lexicon)
    shortlist, saver = Shortlist(catalogue), _Saver(store)

    def ask(proposal: Proposal) -> tuple[Proposal, Opinion | FnexpandError]:
        frames = shortlist(proposal)
        messages = question.messages(proposal, [catalogue.briefs[name] for name in frames])
        try:
            reply = client.ask(messages, question.reply_format(frames))
            return proposal, question.opinion_in(reply, client.model, store.frames)
        except FnexpandError as error:
            return proposal, error

    saver.save()  # A file that cannot be written is refused before any request is paid for.
    in_a_row = 0
    # Unlike an executor's, this pool's threads do not hold up Ctrl+C while they wait for a reply.
    with ThreadPool(jobs) as pool:
        try:
            for proposal, answer in progress(
                pool.imap_unordered(ask, asked), "Judging", len(asked)
            ):
                in_a_row = in_a_row + 1 if isinstance(answer, ServerError) else 0
                if not isinstance(answer, FnexpandError):
                    outcome.opinions[proposal.id] = answer
                    outcome.left -= 1
                    saver.add(proposal.id, answer)
                    continue
                outcome.failed += 1
                if isinstance(answer, SetupError) or in_a_row == _FAILURES:
                    outcome.stopped = answer
                    break
                warn(f"{proposal.lu}: {answer}")
        finally:
            saver.finish()
    return outcome


def _waits(proposal: Proposal, model: str) -> bool:
    judged = any(o.get("model") and o["by"] == model for o in proposal.opinions)
    return not proposal.decision and not judged


class _Saver:
    """Adds opinions to the file as it then is, so a review that is going on loses nothing."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unsaved: dict[str, Opinion] = {}
        self._due = 0.0

    def add(self, key: str, opinion: Opinion) -> None:
        self._unsaved[key] = opinion
        if time.monotonic() >= self._due:
            self.save()

    def finish(self) -> None:
        if self._unsaved:
            self.save()

    def save(self) -> None:
        start = time.monotonic()
        self._store.update(self._with_opinions)
        self._unsaved.clear()
        self._due = start + (time.monotonic() - start) / _SAVING_SHARE

    def _with_opinions(self, file: ProposalFile) -> ProposalFile:
        new = self._unsaved
        proposals = [with_opinion(p, new[p.id]) if p.id in new else p for p in file.proposals]
        return ProposalFile(proposals, file.frames)
