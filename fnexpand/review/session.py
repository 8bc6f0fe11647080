"""A proposal file under review: what the page is told of it, and the edits that it may ask for."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from fnexpand.errors import FnexpandError, InputError
from fnexpand.lexicon.new_frames import NewElement
from fnexpand.proposals.decisions.caveats import caveats
from fnexpand.proposals.decisions.drafts import suggested_parents
from fnexpand.proposals.decisions.opinions import is_disputed, model_dissents
from fnexpand.proposals.decisions.structure import checked, elements_of, unmapped
from fnexpand.proposals.records import Proposal, ProposalFile, by_worth
from fnexpand.proposals.storage.store import Store
from fnexpand.review.elements.view import Elements, stale, stored
from fnexpand.review.history import Change, ConflictError

_LISTED = ("id", "lu", "status", "frame", "decision", "count", "confidence", "keyness")
_SHOWN = (*_LISTED, "anomaly_score", "definition", "candidates", "neighbours", "examples")
_CREDITS = ("decided_by", "decided_at", "opinions")
#: After an edit of many words, the new labels of so many are saved at a time.
_RELABELLED = 200

Reply = dict[str, Any]


class Session:
    """Shared by all tabs. A revision names a state of the file, so a tab can tell it is behind."""

    def __init__(self, store: Store, elements: Elements) -> None:
        self._store, self._elements = store, elements
        self._lock = threading.Lock()
        self._file, self._revision = store.load(), secrets.token_hex(8)
        self._changes: dict[str, Change] = {}
        self._outdated: dict[str, None] = {}
        #: The last state that this server saved. Any other may have stale labels anywhere.
        self._saved: ProposalFile | None = None
        self._relabelling = threading.Lock()
        elements.notice(self._file)
        #: Tells this server from an earlier one, whose edits it cannot take back.
        self.run = secrets.token_hex(8)

    def listing(self, have: str = "") -> Reply:
        """Every proposal in brief and every draft, unless the tab has this revision already."""
        with self._lock:
            file = self._store.load()
            revision = self._revision_of(file)
        if revision == have:
            return {"revision": revision}
        self._elements.notice(file)
        proposals = _briefs(by_worth(file.proposals))
        return {
            "revision": revision,
            "proposals": proposals,
            "drafts": _drafts(file),
            "caveats": caveats(file, self._store.lexicon),
        }

    def proposal(self, key: str) -> Reply:
        file, proposal = self._found(key)
        return _full(proposal) | {"labels": self._elements.view(file, proposal, wait=False)}

    def labels(self, key: str, frame: str = "") -> Reply:
        """A proposal's `labels` in full, which may have to wait for the models."""
        return self._elements.view(*self._found(key), wait=True, trying=frame)

    def _found(self, key: str) -> tuple[ProposalFile, Proposal]:
        file = self._store.load()
        if key not in file.by_id:
            raise InputError("That proposal is no longer in the file.")
        return file, file.by_id[key]

    def draft(self, key: str) -> Reply:
        file = self._store.load()
        if not (draft := next((draft for draft in file.frames if draft.id == key), None)):
            raise InputError("That draft frame is no longer in the file.")
        return {
            "words": [_full(proposal) for proposal in by_worth(file.words_of(draft))],
            "suggested": suggested_parents(file, draft, self._store.frames),
            **self._shape(draft.name),
        }

    def elements(self, name: str) -> Sequence[NewElement]:
        """A frame's or a draft's, as an export would have them."""
        drafts, frames = self._store.load().frames, self._store.frames
        name = frames.find(name, (draft.name for draft in drafts))
        return elements_of(name, {d.name: d for d in checked(drafts, frames)}, frames)

    def _shape(self, name: str) -> Reply:
        frames = self._store.frames
        try:
            drafts = checked(self._store.load().frames, frames)
        except InputError as error:  # As when the file's expansions are not given.
            return {"elements": [], "warnings": [str(error)]}
        return {
            "elements": elements_of(name, {draft.name: draft for draft in drafts}, frames),
            "warnings": [text for about, text in unmapped(drafts, frames) if about == name],
        }

    def apply(self, edit: Callable[[ProposalFile], ProposalFile]) -> Reply:
        """Save an edit. The reply has what changed since the `previous` revision."""
        before = ProposalFile()

        def remember(file: ProposalFile) -> ProposalFile:
            nonlocal before
            return edit(before := file)

        with self._lock:
            after = self._store.update(remember)
            previous, revision = self._revision_of(before), self._revision_of(after)
            change = self._changes[revision] = Change.between(before, after)
            outdated = self._elements.outdated(before, after, change)
            if self._elements.on and before is not self._saved:
                outdated += stale(after)
            self._outdated |= dict.fromkeys(outdated)
            self._saved = after
        if outdated:
            threading.Thread(target=self._relabel, name="relabel", daemon=True).start()
        return {
            "previous": previous,
            "revision": revision,
            "proposals": _briefs(new for _, new in change.proposals.values() if new),
            "removed": [key for key, (_, new) in change.proposals.items() if not new],
            "caveats": caveats(after, self._store.lexicon),
            "drafts": _drafts(after) if change.drafts else None,
        }

    def undo(self, revision: str) -> Reply:
        """Take back the edit that made a revision."""
        if revision not in self._changes:
            raise ConflictError("That edit is from before the server started. Change it by hand.")
        return self.apply(self._changes[revision].undo)

    def _relabel(self) -> None:
        """Label afresh what edits have outdated, after their replies have gone."""
        with self._relabelling:
            while keys := self._next_outdated():
                try:
                    if fresh := self._elements.labelled(self._store.load(), keys):
                        self._amend(partial(stored, fresh))
                except FnexpandError as error:  # The page says so when it shows such a word.
                    logging.getLogger(__name__).info("New labels were not saved: %s", error)

    def _next_outdated(self) -> list[str]:
        with self._lock:
            keys = list(islice(self._outdated, _RELABELLED))
            for key in keys:
                del self._outdated[key]
        return keys

    def _amend(self, edit: Callable[[ProposalFile], ProposalFile]) -> None:
        """Save what no listing shows. The revision stays, so that no tab fetches the list again."""

        def note(file: ProposalFile) -> ProposalFile:
            self._revision_of(file)
            return edit(file)

        with self._lock:
            amended = self._store.update(note)
            if self._saved is self._file:
                self._saved = amended
            self._file = amended

    def _revision_of(self, file: ProposalFile) -> str:
        if file is not self._file:
            self._file, self._revision = file, secrets.token_hex(8)
        return self._revision


def _briefs(proposals: Iterable[Proposal]) -> list[Reply]:
    return [{name: getattr(p, name) for name in _LISTED} | _marks(p) for p in proposals]


def _marks(proposal: Proposal) -> Reply:
    if not proposal.opinions:
        return {}
    return {"disputed": is_disputed(proposal), "dissent": model_dissents(proposal)}


def _full(proposal: Proposal) -> Reply:
    return {name: getattr(proposal, name) for name in (*_SHOWN, *_CREDITS)}


def _drafts(file: ProposalFile) -> list[Mapping[str, Any]]:
    """Those with the most words first, and among equals those whose words are used the most."""
    uses = {d.id: sum(file.by_id[key].count for key in d.members) for d in file.frames}
    ordered = sorted(file.frames, key=lambda d: (-len(d.members), -uses[d.id]))
    return [vars(d) | {"relations": d.all_relations} for d in ordered]
