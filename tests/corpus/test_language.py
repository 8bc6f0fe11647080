import warnings

import pytest

from fnexpand import corpus
from fnexpand.corpus.language import other_language

PORTUGUESE = "O banco central subiu a taxa de juros na semana passada. "
ENGLISH = "The central bank raised the rate of interest last week. "


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (PORTUGUESE, "pt"),
        (PORTUGUESE.upper(), "pt"),
        ("Die Zentralbank hat in der letzten Woche die Zinsen erhöht.", "de"),
        ("La banque centrale a relevé son taux la semaine dernière.", "fr"),
        ("Центральный банк повысил ставку на прошлой неделе.", "ru"),
        ("中央银行上周提高了利率，市场对此反应十分平静，股价没有变化。", "zh"),
        (ENGLISH, None),
        ("Hackers Reboot Routers, Snarf Pastrami", None),
        ("pastrami\nrisotto\nsalsa\ntortilla\nespresso", None),
        ("Joao Silva, Maria dos Santos, Pedro Almeida", None),
        ("lol u gonna doomscroll tmrw? idk bruh", None),
    ],
)
def test_only_plainly_foreign_text_has_another_language(text, language):
    assert other_language(text) == language


def test_a_file_is_warned_of_once_and_a_quotation_not_at_all(tmp_path):
    (tmp_path / "a.txt").write_text(f"{ENGLISH * 10}\n\n{PORTUGUESE}\n\n" * 9)
    (tmp_path / "b.txt").write_text(f"{ENGLISH * 40}\n\n" + f"{PORTUGUESE * 20}\n\n" * 3)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        list(corpus.read(tmp_path))
    assert ["b.txt has text that is not English" in str(w.message) for w in caught] == [True]


def test_the_command_warns_and_goes_on(tmp_path, run_command):
    (tmp_path / "a.txt").write_text(PORTUGUESE)
    result = run_command("tag", str(tmp_path / "a.txt"))
    assert result.exit_code == 0
    assert "not English" in result.stderr
