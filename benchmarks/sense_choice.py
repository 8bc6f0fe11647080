"""How often a scorer's sense model is right on the withheld part of SemCor: `[MODEL]`."""

import sys

import numpy as np

from fnexpand.encoders.transformer import Encoder
from fnexpand.lexicon.download import SEMCOR, fetch
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.scorers import read_model
from fnexpand.scoring.senses.model import likely_senses, smoothed_counts
from fnexpand.scoring.senses.reading import BY_CONTEXT, BY_COUNTS
from fnexpand.training.semcor import read_semcor


def measure(model, wordnet) -> None:
    """Only words of several senses count. A sense's count leaves out the occurrence at hand."""
    tagged = read_semcor(fetch([SEMCOR], print)[SEMCOR.title], wordnet, withheld=True)
    tagged = [target for target in tagged if len(likely_senses(wordnet, target.lu)) > 1]
    vectors = Encoder(model.encoder).targets([target.example for target in tagged])
    right = []
    for target, context in zip(tagged, model.place(vectors, vectors[:0])[0], strict=True):
        senses = likely_senses(wordnet, target.lu)
        synsets = np.array([sense.id for sense in senses])
        own = (synsets == target.synset) & [sense.count > 0 for sense in senses]
        prior = BY_COUNTS * np.log(np.array(smoothed_counts(senses)) - own)
        fit = BY_CONTEXT * model.synsets(synsets) @ context
        right.append([synsets[x.argmax()] == target.synset for x in (prior, fit, prior + fit)])
    for name, value in zip(("counts", "context", "both"), np.mean(right, 0), strict=True):
        print(f"{name}: {value:.3f} of {len(right):,}")


if __name__ == "__main__":
    measure(read_model((sys.argv[1:] or ["fast"])[0]).senses, load_wordnet())
