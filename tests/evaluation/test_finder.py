from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.evaluation.finder import finder_recall, product_finder
from fnexpand.lexicon.release import Target
from fnexpand.records import Example

TEXT = "The police ruled arson out in the city."


def target(lu, *words):
    offsets = tuple((TEXT.index(word), TEXT.index(word) + len(word)) for word in words)
    return Target("document", "corpus", 1, lu, "Frame", Example(TEXT, offsets))


def test_a_target_needs_its_name_and_its_place(nlp):
    right = [target("rule out.v", "ruled", "out"), target("city [place].n", "city")]
    wrong = [target("rule.v", "ruled"), target("arson.n", "police"), target("town.n", "city")]
    targets = [*right, *wrong, target("in.prep", "in")]
    recall = finder_recall(targets, nlp, PredicateFinder(target.lu for target in targets))
    assert (recall.targets, recall.share) == (5, 2 / 5)
    assert recall.by_pos == {"n": 1 / 3, "v": 1 / 2}
    assert recall.missed == wrong


def test_the_suites_have_the_products_finder(nlp, release):
    """It reads names as they are written, which their plain forms do not say."""
    doc = nlp("They farmed out the work.")
    assert "farm.v" in [predicate.lu for predicate in product_finder(release).find(doc)]
