from fnexpand.english.usage import UNATTESTED, usage
from fnexpand.files import resource


def test_a_form_has_the_usage_of_its_line():
    lines = resource("usage.txt").read_text("ascii").splitlines()
    for frequency, capitals, *forms in (line.split() for line in lines if line[0] != "#"):
        assert {usage(form) for form in forms[::50]} == {(int(frequency), float(capitals))}
    assert usage("") == usage("qqzxv") == usage("\ud800") == UNATTESTED
