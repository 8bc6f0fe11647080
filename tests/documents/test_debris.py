import json

import pytest

from fnexpand.documents.passages import cut
from fnexpand.documents.tidying import PlainText
from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.english.vocabulary import EnglishVocabulary
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import load_wordnet

TIDIED = {
    "A kebab.[4][5] A pie,[a] a bun[note 2] and tea.[who?]": "A kebab. A pie, a bun and tea.",
    "The kebab¹ and the pie.²³ Then": "The kebab and the pie. Then",
    'A <a href="/x?y=1">big</a> <EM>keb</EM>ab<br/>here': "A big kebab here",
    "Run <code>git gc</code> now": "Run `git gc` now",
    "Fish&nbsp;&amp; chips aren&#8217;t caf&eacute; food": "Fish & chips aren't café food",
    "A [big kebab](https://example.org/a_(b)) here": "A big kebab here",
    "A _very big_ **kebab**, *hot* and ~~fresh~~.": "A very big kebab, hot and fresh.",
    "–Grill it. -Why?": "– Grill it. - Why?",
    '"A kebab!"--he said--"now"': '"A kebab!" -- he said -- "now"',
    "He grilled\u200bthe keb\u200bab\u200f and doom\u200bscrolled": (
        "He grilled the kebab and doomscrolled"
    ),
    "They snar-\nfed it and un-\nfriended the deplat-\nformed host": (
        "They snarfed it and unfriended the deplatformed host"
    ),
    "A blockchain-\nbased, Zelenko-\nled anti-\nSoviet plan": (
        "A blockchain-based, Zelenko-led anti-Soviet plan"
    ),
    "The first part of the parlia-\n\n\fment": "The first part of the parliament",
    "The parlia¬\nment, the minis¬ try and the commit- tee": (
        "The parliament, the ministry and the committee"
    ),
    "The parlia\n\xad\nment": "The parliament",
    "The fi rst signiﬁ cant e ff ect": "The first significant effect",
    "We ’ ve said it isn' t so": "We've said it isn't so",
}
LEFT_ALONE = [
    "Call __init__ on a*b*c with my_own_name, argv[1] and table[2](x).",
    "It covers 5 km² if a<b and c>d, as AT&T says of List<String>.",
    "Pass --force or -v to the well-known tool--it helps.",
    "Both short- and long-term staff ice the sci fi cake.",
    "The boys' t-shirts say 'd' on them 👩\u200d🔬",
]


@pytest.fixture(scope="module")
def tidy():
    vocabulary = EnglishVocabulary(load_wordnet())
    return lambda text: [PlainText(passage.text, vocabulary) for passage in cut("file", [text])]


@pytest.mark.parametrize(("written", "plain"), [*TIDIED.items(), *((t, t) for t in LEFT_ALONE)])
def test_debris_goes_and_nothing_else(tidy, written, plain):
    assert [text.text for text in tidy(written)] == [plain]


def test_offsets_leave_markup_out(tidy):
    written = "They <b>phased</b>&nbsp;_out_ the [coins](x)."
    [plain] = tidy(written)
    assert plain.text == "They phased out the coins."
    located = plain.locate([(5, 15), (20, 25)])
    assert [written[start:end] for start, end in located] == ["phased", "out", "coins"]


def test_shared_texts(shared, tidy, nlp):
    finder = PredicateFinder(Lexicon().names)
    for line in (shared / "cases" / "texts.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        found = {p.lu for plain in tidy(case["text"]) for p in finder.find(nlp(plain.text))}
        assert found >= set(case["tagged"]), case
        assert found.isdisjoint(case["untagged"]), case
