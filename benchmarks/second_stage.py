"""What each kind of evidence adds to `fast` on the unseen words of the `real` suite.

A kind is taken away by giving its features their means. Nothing is trained again, so other evidence
cannot make up for it, and a loss is an upper bound.
"""

import numpy as np
import torch
from sklearn.metrics import roc_auc_score

from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.scorers import read_model
from fnexpand.scoring.ranker.views import EntryEncoder
from fnexpand.training.occurrences import shipped, still_found

lexicon, model = Lexicon(), read_model("fast")
items = [*still_found(shipped("test_unseen"), PredicateFinder(lexicon.names))]
encoder = EntryEncoder(model.recipe, lexicon.wordnet, ahead=model.ahead)
weighed = model.scorer(lexicon.wordnet).weigh(encoder.views([item.entry for item in items]))
evidence, frameless = weighed.evidence, np.array([not item.has_frame for item in items])

print(f"reconstruction error alone: AUROC {roc_auc_score(frameless, weighed.first.errors):.3f}")
for kind in ("nothing", "reconstruction", "first stage", "relatives", "neighbours", "labels"):
    taken = torch.tensor([one == kind for one in evidence.kinds])
    features = torch.where(taken, model.reranker.scale.mean, torch.from_numpy(evidence.features))
    _, right, none = model.reranker.eval()(features)
    firsts = evidence.answers[np.arange(len(items)), right[:, :-1].argmax(1)]
    hits = [f in i.answers for f, i in zip(model.memory.frames.name[firsts], items, strict=True)]
    top1, auroc = np.mean(hits, where=~frameless), roc_auc_score(frameless, none)
    print(f"without {kind}: top-1 {top1:.3f}, AUROC {auroc:.3f}")
