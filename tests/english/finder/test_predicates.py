import csv
import random
import re
from itertools import pairwise
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from fnexpand.english.finder.predicates import PredicateFinder
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.release import NAMESPACE
from fnexpand.records import Entry


def read_cases(path):
    """Brackets mark the target. `lu` lists the right names, and `none` allows no predicate."""
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


CASES = read_cases(Path(__file__).with_name("predicates.tsv"))


@pytest.fixture(scope="module")
def known():
    return Lexicon().names


@pytest.fixture(scope="module")
def finder(known):
    return PredicateFinder(known)


def check(case, parse, finder):
    marks = re.finditer(r"\[.*?\]", case["sentence"])
    target = tuple((m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(marks))
    found = [
        predicate
        for predicate in finder.find(parse(re.sub(r"[][]", "", case["sentence"])))
        if any(a < end and start < b for a, b in predicate.offsets for start, end in target)
    ]
    if case["expect"] == "none":
        assert found == [], case["sentence"]
    else:
        assert [(p.offsets, p.known) for p in found] == [(target, case["expect"] == "known")], case
        assert found[0].lu in case["lu"].split("|"), case["sentence"]


def names(finder, doc):
    return [predicate.lu for predicate in finder.find(doc)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["sentence"])
def test_case(case, nlp, finder):
    check(case, nlp, finder)


def test_shared_cases(shared, nlp, finder):
    cases = read_cases(shared / "cases" / "predicates.tsv")
    assert cases
    for case in cases:
        check(case, nlp, finder)


def test_particles_and_hyphens_need_no_parser(nlp, finder):
    cases = [case for case in CASES if case["kind"].startswith(("particle", "multiword", "hyph"))]
    assert cases
    for case in cases:
        check(case, lambda text: nlp(text, disable=["parser", "ner"]), finder)


def test_a_pipeline_without_fine_tags_is_enough(nlp, finder):
    words, pos = ["She", "phished", "users"], ["PRON", "VERB", "NOUN"]
    assert names(finder, Doc(nlp.vocab, words=words, pos=pos)) == ["phish.v", "user.n"]


def test_universal_dependencies_find_a_distant_particle(nlp, finder):
    doc = Doc(
        nlp.vocab,
        words=["They", "phased", "the", "very", "old", "coins", "out"],
        pos=["PRON", "VERB", "DET", "ADV", "ADJ", "NOUN", "ADP"],
        heads=[1, 1, 5, 4, 5, 1, 1],
        deps=["nsubj", "root", "det", "advmod", "amod", "obj", "compound:prt"],
    )
    assert names(finder, doc)[0] == "phase out.v"


def test_entities_make_no_difference(nlp, finder):
    doc = nlp("The airline cancelled our flight.")
    doc.ents = [spacy.tokens.Span(doc, 1, 3, "TERM")]
    assert "cancel.v" in names(finder, doc)


def test_a_line_break_does_not_part_a_phrase_but_an_empty_line_does(nlp, finder):
    assert "police officer.n" in names(finder, nlp("Two police\r\nofficers arrived."))
    assert "police officer.n" not in names(finder, nlp("Call the police\n\nofficers arrived."))


def test_decomposed_accents_give_the_composed_name(nlp, finder):
    predicate = finder.find(nlp("We sat in the cafe\u0301 all day."))[1]
    assert (predicate.lu, predicate.offsets) == ("café.n", ((14, 19),))


def test_only_the_chosen_parts_of_speech(nlp, known):
    doc = nlp("The angry users quickly cancelled.")
    assert names(PredicateFinder(known, pos=["v", "adv"]), doc) == ["quickly.adv", "cancel.v"]


def test_the_lexicon_decides_what_is_known(nlp):
    found = PredicateFinder(["tokenize.v"]).find(nlp("We tokenised the text."))
    assert [(p.lu, p.known) for p in found] == [("tokenize.v", True), ("text.n", False)]


def test_only_accepted_units_of_an_expansion_are_known(tmp_path, known):
    (tmp_path / "luIndex.xml").write_text(
        f'<luIndex xmlns="{NAMESPACE}"><lu ID="1" name="snarf.v" status="Accepted"/>'
        '<lu ID="2" name="phish.v" status="Proposed"/></luIndex>'
    )
    assert Lexicon(expansion=tmp_path).names - known == {"snarf.v"}


@pytest.fixture(scope="module")
def with_terms(known):
    terms = [
        Entry("myocardial infarction.n", "death of heart muscle"),
        Entry("acute myocardial infarction.n", "a sudden one"),
        Entry("infarction risk score panel.n", "a set of tests"),
        Entry("Crohn's disease.n"),
        Entry("type 2 diabetes.n"),
        Entry("tumour marker.n"),
        Entry("COVID-19.n"),
        Entry("WHO.n"),
        Entry("LLM.n"),
        Entry("log in.v"),
        Entry("stent.n", "a tube"),
        Entry("stent.v", "to place a tube"),
        Entry("motor.n", "a muscle"),
        Entry("wean off.v", "to withdraw slowly"),
    ]
    return PredicateFinder(known, terms=terms)


@pytest.mark.parametrize(
    ("text", "lu", "written", "definition"),
    [
        (
            "He had two myocardial infarctions.",
            "myocardial infarction.n",
            ["myocardial infarctions"],
            "death of heart muscle",
        ),
        (
            "Acute Myocardial Infarction is common.",
            "acute myocardial infarction.n",
            ["Acute Myocardial Infarction"],
            "a sudden one",
        ),
        (
            "Use the myocardial infarction risk score panel.",
            "infarction risk score panel.n",
            ["infarction risk score panel"],
            "a set of tests",
        ),
        ("She has Crohn’s disease.", "Crohn's disease.n", ["Crohn’s disease"], ""),
        ("He has type-2 diabetes.", "type 2 diabetes.n", ["type-2 diabetes"], ""),
        ("We measured tumor markers.", "tumour marker.n", ["tumor markers"], ""),
        ("She caught COVID-19 twice.", "COVID-19.n", ["COVID-19"], ""),
        ("She caught Covid-19 twice.", "COVID-19.n", ["Covid-19"], ""),
        ("Most LLMs are large.", "LLM.n", ["LLMs"], ""),
        ("She logs in every day.", "log in.v", ["logs in"], ""),
        ("They stented the artery.", "stent.v", ["stented"], "to place a tube"),
        ("The stents were removed.", "stent.n", ["stents"], "a tube"),
        ("We weaned him off slowly.", "wean off.v", ["weaned", "off"], "to withdraw slowly"),
    ],
)
def test_terms(nlp, with_terms, text, lu, written, definition):
    (term,) = (p for p in with_terms.find(nlp(text)) if p.lu == lu)
    assert [text[start:end] for start, end in term.offsets] == written
    assert term.definition == definition


def test_a_term_is_not_found_in_other_words(nlp, with_terms):
    found = names(with_terms, nlp("The man who left General Motors wrote stent.py there."))
    found += names(with_terms, nlp("Who saw the logs in the river?"))
    assert not {"WHO.n", "motor.n", "stent.n", "log in.v"} & set(found)


def test_answers_outlive_a_memory_zone(known):
    nlp, finder = spacy.load("en_core_web_sm", exclude=["ner"]), PredicateFinder(known)
    answers = []
    for text in ["They blorfed it up.", "We snarfled a zorblet.", "They blorfed it up."]:
        with nlp.memory_zone():
            answers.append(finder.find(nlp(text)))
    assert answers[0] == answers[2]
    assert [predicate.lu for predicate in answers[0]] == ["blorf up.v"]
    assert "blorfed" not in nlp.vocab.strings


def test_any_tokens_under_any_tags_give_sound_predicates(nlp, with_terms):
    pieces = [
        *re.findall(r"\w+|\S", " ".join(case["sentence"] for case in CASES)),
        *["-", "up", "off", "\n", "\n\n", " ", "'s", "\u00ad", "\u0301", "İ", "ß", "½", "😀"] * 30,
        *["\0", "x" * 300, "ing", "ed", "ies", "men", "in", "ﬁne", "`", "<", "Ⅷ", "ǅ"] * 10,
    ]
    tags = [("VERB", "VBD"), ("VERB", "VBG"), ("NOUN", "NNS"), ("PROPN", "NNP"), ("ADJ", "JJR")]
    tags += [("ADP", "RP"), ("ADV", "RB"), ("DET", "DT"), ("X", "XX"), ("AUX", "MD")]
    chance, seen = random.Random(0), 0
    for _ in range(600):
        words = chance.choices(pieces, k=chance.randrange(25))
        chosen = chance.choices(tags, k=len(words))
        doc = Doc(
            nlp.vocab,
            words=words,
            spaces=[chance.random() < 0.7 for _ in words],
            pos=[pos for pos, _ in chosen],
            tags=[tag for _, tag in chosen],
        )
        found = with_terms.find(doc)
        tokens = [token for predicate in found for token in predicate.tokens]
        assert len(tokens) == len(set(tokens))
        assert all(a.tokens[0] < b.tokens[0] for a, b in pairwise(found))
        for predicate in found:
            first, last = doc[predicate.tokens[0]], doc[predicate.tokens[-1]]
            edges = [edge for part in predicate.offsets for edge in part]
            assert edges == sorted(edges)
            assert (edges[0], edges[-1]) == (first.idx, last.idx + len(last))
        seen += len(found)
    assert seen > 600
