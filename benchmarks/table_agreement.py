"""The size of the table of senses, and how far the independent second pass agrees with it."""

from collections import Counter

from sklearn.metrics import cohen_kappa_score

from fnexpand.lexicon.senses import NONE, read_senses
from fnexpand.lexicon.wordnet import load_wordnet

wordnet = load_wordnet()
table, second = read_senses(wordnet), read_senses(wordnet, "second_pass.tsv")
best = Counter(answers[0] for answers in table.values())
print(f"{len(table):,} synsets, {best[NONE]:,} {NONE}, {len(best) - 1:,} frames")
pairs = [(table[synset], answers) for synset, answers in second.items()]
for name, agree in (
    ("the best answer is the same", lambda one, other: one[0] == other[0]),
    ("the table's is among the second pass's", lambda one, other: one[0] in other),
    ("some answer is shared", lambda one, other: not set(one).isdisjoint(other)),
):
    print(f"{name}: {sum(agree(*pair) for pair in pairs) / len(pairs):.3f} of {len(pairs):,}")
frameless = [[answers[0] == NONE for answers in some] for some in zip(*pairs, strict=True)]
print(f"Cohen's kappa on {NONE}: {cohen_kappa_score(*frameless):.3f}")
