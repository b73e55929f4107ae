"""Only the answer runs."""

import pytest

from memgrader.answer import build_answer
from memgrader.job import Cell

USES_FACTOR = "def double(n):\n    return n * FACTOR['x']"
RIGHT = "def double(n):\n    return 2 * n"


def cells(*sources):
    return [Cell(f"cell {number}", source) for number, source in enumerate(sources, 1)]


@pytest.mark.parametrize(
    "others",
    [
        ["FACTOR = {'x': 2}"],
        ["FACTOR = {'x': 9}", "FACTOR = {'x': 2}"],
        ["FACTOR = {}", "FACTOR['x'] = 2"],
        ["FACTOR = {}", "FACTOR.update(x=2)"],
        ["FACTOR = {'x': 0}\nfor step in (1, 1):\n    FACTOR['x'] += step"],
        ["FACTOR = {}\ndef fill():\n    FACTOR['x'] = 2", "fill()"],
        ["def fill():\n    global FACTOR\n    FACTOR = {'x': 2}\nfill()"],
        ["def fill(table):\n    table['x'] = 2\nFACTOR = {}\nfill(FACTOR)"],
        ["FACTOR = {}\ndef note(f):\n    FACTOR[f.__name__] = f()", "@note\ndef x():\n    return 2"],
        ["import json, numpy", "%time FACTOR = json.loads('{\"x\": 2}')\n!ls"],
        ["from math import *", "FACTOR = {'x': floor(2.5)}"],
        ["import os.path", "import os", "FACTOR = {'x': len(os.path.join('ab'))}"],
        ["two = 2; FACTOR = {'x': two}", "two = 3"],
        ["try:\n    FACTOR = {'x': 1 / 0}\nexcept Exception:\n    FACTOR = {'x': 2}"],
    ],
)
def test_what_builds_a_needed_name_is_run(grade, others):
    assert grade(USES_FACTOR, before=cells(*others)).score == 20


def test_a_cell_below_supplies_missing_names_but_replaces_none(grade):
    below = cells("two = 5\nFACTOR = dict(x=int(two))", "FACTOR['x'] = FACTOR['x'] * 1")
    assert grade(USES_FACTOR, before=cells("two = 2"), after=below).score == 20


@pytest.mark.parametrize(
    "scratch",
    [
        "while True: pass",
        "exit()",
        "import numpy",
        "time.sleep(100)",
        "n = slow()",
        "sum = 0",
        "print(FACTOR, slow())",
        "def oops(:",
        "%%bash\necho $HOME",
        "double(slow())",
        "for item in slow(): print(item)",
    ],
)
def test_a_scratch_cell_is_not_run(doubling, scratch):
    source = "def double(n):\n    time.time()\n    return sum(item * FACTOR['x'] for item in [n])"
    others = cells("import time\nFACTOR = {'x': 2}", scratch)
    for before, after in ((others, []), (others[:1], others[1:])):
        assert [cell.label for cell in build_answer(doubling(), source, before, after).cells] == [
            "cell 1",
            "your answer",
        ]


@pytest.mark.parametrize(
    "extra",
    [
        "double()",
        "assert double(2) == 5",
        "print(double(undefined))",
        "while double(1): pass",
        "import numpy\ndouble(numpy.ones(3))",
        "def check():\n    while True: double(1)\ncheck()",
        "await double(1)",
        "1 / 0",
        "exit()",
        "%timeit double(1)\n!pip install x\nfiles = !ls\ndouble?",
        "if True:\n    %pwd",
        "if __name__ == '__main__':\n    while True: pass",
    ],
)
def test_trial_calls_and_magics_in_the_answer_cell_cost_nothing(grade, extra):
    assert grade(f"{RIGHT}\n{extra}").score == 20


def test_a_statement_that_raises_does_not_stop_the_definition_after_it(grade):
    assert grade(f"double(1)\n{RIGHT}").score == 20


def test_python_that_looks_like_a_magic_is_left_alone(grade):
    source = "%pwd\ndef double(n):\n    text = '''\n!x'''\n    return n * (5\n% len(text))"
    assert grade(source).score == 20


def test_a_missing_name_is_traced_to_the_statement_that_failed_to_build_it(grade):
    message = grade(USES_FACTOR, before=cells("print(1)\n\nFACTOR = {'x': 1 / 0}")).cases[0].message
    assert "ZeroDivisionError" in message
    assert "Line 3 of cell 1" in message


@pytest.mark.parametrize("source", ["x = " + "(" * 5000, "x = 1" + " + x" * 40_000, "x = '\0'", "#" * 300_000])
def test_source_that_python_cannot_take_is_the_answers_error(grade, source):
    result = grade(source)
    assert (result.score, result.cases[0].verdict) == (0, "error")
