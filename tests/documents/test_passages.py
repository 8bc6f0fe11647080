import textwrap
import unicodedata
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fnexpand.documents.passages import LONGEST_PASSAGE, cut
from fnexpand.documents.tidying import LONGEST_WORD, PlainText
from fnexpand.english.vocabulary import EnglishVocabulary
from fnexpand.lexicon.wordnet import load_wordnet

PARAGRAPH = (
    "The committee met on Tuesday in Boston, and Mary snarfed the cake before anyone could stop "
    'her. "It wasn\'t a naïve choice," said the chairman of the Finance Board. Nobody in New York '
    "doomscrolled that evening, although the engineers spun up another server."
)
PIECES = ["word", "Stop", ". ", " ", "\n", "\r\n", "\r", "\t", "-", "e\u0301", "“", "’", "\xad"]
PIECES += ["\u200b", "ﬁ", "\0", "😀", "\xa0", "\f", "x" * 300]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None)

tidy = partial(PlainText, vocabulary=EnglishVocabulary(load_wordnet()))


def plain_passages(text):
    return [tidy(passage.text).text for passage in cut("file", [text])]


@seeded
@given(texts, st.sampled_from([1, 30]), st.integers(50, 5000))
def test_passages_are_the_whole_text_however_it_arrives(text, times, size):
    text *= times
    passages = list(cut("file", [text[at : at + size] for at in range(0, len(text), size)]))
    assert passages == list(cut("file", [text]))
    assert "".join(passage.text for passage in passages) == text
    for passage in passages:
        assert text.startswith(passage.text, passage.start)
        assert len(passage.text) <= LONGEST_PASSAGE


@seeded
@given(texts)
def test_each_plain_word_is_located_in_the_written_text(written):
    plain = tidy(written)
    at = 0
    for word in plain.text.split():
        at = plain.text.index(word, at)
        parts = [written[start:end] for start, end in plain.locate([(at, at + len(word))])]
        if len(word) <= 200 and "…" not in word:
            joined = "".join(tidy(part).text for part in parts)
            assert joined.replace("-", "") == word.replace("-", "")
        assert all(part == part.strip() for part in parts)
        at += len(word)


@pytest.mark.parametrize("width", [25, 40, 72, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_wrapped_paragraph_reads_as_one_line(width, line_end):
    wrapped = line_end.join(textwrap.wrap(PARAGRAPH, width))
    assert plain_passages(wrapped + line_end * 2 + wrapped) == [PARAGRAPH, PARAGRAPH]


def test_a_heading_and_posts_on_lines_of_their_own_stay_apart():
    lines = ["Minutes", PARAGRAPH, "great release", PARAGRAPH]
    assert plain_passages("\n".join(lines)) == lines


def test_headlines_of_like_length_stay_apart():
    lines = ["Server crashes on startup", "Reboot the router", "Unable to download files"]
    assert plain_passages("\n".join(lines)) == lines


def test_a_long_address_does_not_hide_the_wrapping():
    lines = [*textwrap.wrap(PARAGRAPH, 43), "https://example.org/" + "a" * 90]
    assert any(line[0].isupper() for line in lines[1:])
    assert plain_passages("\n".join(lines))[0].startswith(PARAGRAPH)


def test_a_citation_mark_goes_and_an_index_stays():
    assert tidy("Tachycardia[2,3] is in argv[1].").text == "Tachycardia is in argv[1]."


def test_a_suspended_hyphen_keeps_its_space():
    assert tidy("a thous-\nand pre-\nand post-war").text == "a thousand pre- and post-war"


def test_curly_quotes_colour_codes_and_decomposed_accents_become_plain():
    written = unicodedata.normalize("NFD", "“It wasn’t naïve,” \x1b[32mhe said.\x1b[0m")
    assert tidy(written).text == '"It wasn\'t naïve," he said.'


def test_a_target_across_a_line_end_has_two_parts():
    plain = tidy("They spun\r\n  up a server.")
    assert plain.text[5:12] == "spun up"
    assert plain.locate([(5, 12)]) == ((5, 9), (13, 15))


def test_a_hyphen_at_a_line_end_stays_only_where_the_word_has_one():
    plain = tidy("Infor-\r\nmation fine-\ntuned with-\nout doom-\nscrolling")
    assert plain.text == "Information fine-tuned without doom-scrolling"
    assert plain.locate([(0, 11)]) == ((0, 6), (8, 14))


def test_a_text_without_line_breaks_is_cut_between_sentences():
    passages = plain_passages((PARAGRAPH + " ") * 200)
    assert len(passages) > 4
    assert all(passage.endswith((".", '."')) for passage in passages)


def test_a_run_too_long_for_a_word_is_not_parsed():
    assert tidy(f"See {'!' * (LONGEST_WORD + 1)} now").text == "See … now"
