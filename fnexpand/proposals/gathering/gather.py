"""Gathering the occurrences of unseen predicates into proposed lexical units."""

from collections import defaultdict
from collections.abc import Iterable

from fnexpand.english.spellings import Spellings, spelling_key
from fnexpand.errors import InputError
from fnexpand.files import progress
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.names import plain_name
from fnexpand.lexicon.wordnet import WordNet
from fnexpand.proposals.gathering.accumulate import combined, divide, of_accepted
from fnexpand.proposals.gathering.evidence import Evidence, Word
from fnexpand.proposals.gathering.examples import without_examples
from fnexpand.proposals.gathering.glosses import Glosses
from fnexpand.proposals.gathering.keyness import Corpus, with_keyness
from fnexpand.proposals.gathering.making import Maker, is_reviewed
from fnexpand.proposals.records import (
    Proposal,
    ProposalFile,
    by_worth,
    gathered_name,
)


def with_proposals(file: ProposalFile, new: Iterable[Proposal]) -> list[Proposal]:
    present = {(gathered_name(p), p.predicted_frame) for p in file.proposals}
    present |= {(p.lu, p.frame) for p in file.proposals}
    added = [p for p in new if (p.lu, p.frame) not in present and p.id not in file.by_id]
    return by_worth([*file.proposals, *added])


def with_evidence(
    file: ProposalFile, evidence: Evidence, min_count: int, lexicon: Lexicon
) -> list[Proposal]:
    if min_count < 1:
        raise InputError(f"min_count is {min_count}. Give 1 or more.")
    limit = evidence.max_examples
    proposals = {p.id: p if limit else without_examples(p) for p in file.proposals}
    if evidence.pooling is None:
        return by_worth(proposals.values())
    earlier = defaultdict(list)
    for proposal in proposals.values():
        earlier[gathered_name(proposal)].append(proposal)
    reviewed = {p.id for p in file.proposals if is_reviewed(p, file.draft_of.get(p.id))}
    maker = Maker(evidence.pooling, limit, Glosses(lexicon), reviewed)
    words = _by_name(evidence, file, lexicon.wordnet)
    seen = {lu: word.seen for lu, word in words.items()}
    for accepted in (p for p in file.proposals if p.decision == "accept"):
        if known := evidence.accepted.get(plain_name(accepted.lu)):
            seen.setdefault(gathered_name(accepted), known.seen)
            if (more := of_accepted(known, accepted)).groups:
                words.setdefault(gathered_name(accepted), Word()).merge(more, limit)
    corpus = Corpus.of(file.proposals) + Corpus(evidence.size, seen)
    for lu in progress(sorted(words), "Gathering", len(words)):
        if not (word := combined(words[lu], earlier[lu], limit)):
            continue
        for sense in divide(word, earlier[lu], reviewed, evidence.pooling):
            if sense.earlier or sense.tally(word).count >= min_count:
                proposal = maker.proposal(lu, word, sense, proposals)
                proposals[proposal.id] = proposal
    return by_worth(with_keyness(proposals.values(), corpus.size, lexicon.wordnet))


def _by_name(evidence: Evidence, file: ProposalFile, wordnet: WordNet) -> dict[str, Word]:
    """Join the spellings of a word under the file's name for it, or else the most frequent one.

    Where the user has corrected a name, text with the right one adds to that proposal.
    """
    names = {p.lu: gathered_name(p) for p in file.proposals}
    names |= {name: name for name in names.values()}
    alike = defaultdict(list)
    for name in names:
        alike[spelling_key(name)].append(name)
    words: dict[str, Word] = defaultdict(Word)
    for lu, word in sorted(evidence.words.items(), key=lambda item: (-item[1].count, item[0])):
        if lu not in names:
            others = alike[spelling_key(lu)]
            same = (names[other] for other in others if Spellings([other], wordnet).known_name(lu))
            names[lu] = next(same, lu)
            others.append(lu)
        words[names[lu]].merge(word, evidence.max_examples)
    return words
