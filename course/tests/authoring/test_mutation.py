import pytest

from memcourse.authoring.mutants import mutants_of
from memcourse.authoring.mutation import check_mutants


@pytest.mark.parametrize(
    ("source", "altered"),
    [
        ("x = a < b", "x = a <= b"),
        ("x = a < b", "x = a > b"),
        ("x = a[1:]", "x = a[0:]"),
        ("x = 0 ** a", "x = (-1) ** a"),
        ("x = a + b", "x = a - b"),
        ("x = a and b", "x = a or b"),
        ("x = a and b", "x = b"),
        ("x = not a", "x = a"),
        ("if a:\n    f()", "if False:\n    f()"),
        ("f()\ng()", "pass\ng()"),
        ("x = [a for a in b if a]", "x = [a for a in b]"),
        ("f(a, b)", "f(b, a)"),
        ("max(a, b)", "min(a, b)"),
        ("f('user')", "f('user~')"),
        ("f(a, reverse=True)", "f(a, reverse=False)"),
        ("f(a, key=b)", "f(a)"),
    ],
)
def test_each_kind_of_slip_is_made(source, altered):
    assert altered in [mutant.source for mutant in mutants_of(source)]


def test_docstrings_and_annotations_are_left_alone():
    assert mutants_of('def f(a: "int", b: Literal[1]) -> int | None:\n    """Says 1."""') == []


def test_blunt_cases_are_reported_with_what_slips_through(draft):
    draft.set_cases((["a long word", 3], ["long", "word"]))
    checked = check_mutants(draft.course, "long-words")
    survivor, complaint = checked.findings
    assert "solution.py, line 3: still passes with `len(word) >= shortest` → `len(word) > shortest`" in survivor.text
    assert checked.complaints == (complaint,)
    assert "only 3 of 4" in complaint.text


def test_a_change_that_loops_for_ever_is_caught(draft):
    (draft.challenge / "solution.py").write_text(
        "def long_words(text, shortest):\n"
        "    words, at = text.split(), 0\n"
        "    while at < len(words):\n"
        "        if len(words[at]) < shortest:\n"
        "            del words[at]\n"
        "        else:\n"
        "            at += 1\n"
        "    return words\n"
    )
    checked = check_mutants(draft.course, "long-words")
    assert not any("dropped" in one.text for one in checked.findings)
    assert checked.complaints == () and checked.measured


def test_a_failing_solution_is_not_taken_for_sharp_cases(draft):
    draft.set_cases((["a", 1], ["b"]))
    [complaint] = check_mutants(draft.course, "long-words").complaints
    assert "fails as it stands" in complaint.text
