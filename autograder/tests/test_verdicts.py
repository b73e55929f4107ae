"""What an answer earns, and what it is told."""

from dataclasses import asdict

import pytest

from memgrader.challenge import Case, Challenge, Mistake
from memgrader.errors import GraderError
from memgrader.generated import with_generated_cases
from memgrader.job import Ending, Outcome
from memgrader.judge import Judge

RIGHT = "def double(n):\n    return n + n"
GENERATOR = "def generate(rng):\n    return [rng.randint(10, 10**6)]"


def verdicts(result):
    return [case.verdict for case in result.cases]


def only(expected, *args):
    return {"cases": (Case("only", "The only case", list(args), expected),)}


def test_a_right_answer_earns_every_point(grade):
    result = grade(RIGHT)
    assert (result.score, result.complete, verdicts(result)) == (20, True, ["passed"] * 4)


def test_points_are_shared_by_weight(grade):
    cases = (Case("a", "a", [1], 2, weight=3), Case("b", "b", [2], 5))
    assert [(case.score, case.max_score) for case in grade(RIGHT, cases=cases).cases] == [(15, 15), (0, 5)]


def test_the_starter_scores_nothing_however_it_is_laid_out(grade):
    result = grade("# mine\ndef double( n ):\n\n    return 2  # later", starter="def double(n):\n    return 2")
    assert (result.score, result.attempted, verdicts(result)) == (0, False, ["skipped"] * 4)


@pytest.mark.parametrize(
    ("returned", "expected", "verdict"),
    [
        ("(1, 2.0)", [1.0, 2], "passed"),
        ("0.1 + 0.2", 0.3, "passed"),
        ("__import__('collections').Counter('aa')", {"a": 2}, "passed"),
        ("True", 1, "wrong"),
        ("[0]", [False], "wrong"),
        ("10**20 + 1", 10**20, "wrong"),
        ("type('Any', (list,), {'__eq__': lambda *_: True})()", [1], "wrong"),
        ("'x' * 2_000_000", "x", "output"),
        ("10**9000", 1, "output"),
        ("bytearray(8 * 10**9)", 1, "memory"),
        ("exit()", 1, "error"),
        ("__import__('os')._exit(0)", 1, "error"),
        ("input()", 1, "error"),
    ],
)
def test_comparison_and_endings(grade, returned, expected, verdict):
    assert verdicts(grade(f"def double():\n    return {returned}", **only(expected))) == [verdict]


@pytest.mark.parametrize(
    ("returned", "says"),
    [
        ("[1, range(2)]", "result[1] is of type range"),
        ("{'a': {len: 2}}", 'result["a"]\'s key is of type builtin_function_or_method'),
        ("{1: {object()}}", "result[1]'s member is of type object"),
        ("(x := [], x.append(x))", "contains itself"),
    ],
)
def test_a_value_that_is_not_plain_data_is_wrong_and_says_so(grade, returned, says):
    [case] = grade(f"def double():\n    return {returned}", **only(1)).cases
    assert case.verdict == "wrong"
    assert "not plain data" in case.message
    assert says in case.message


@pytest.mark.parametrize(
    ("returned", "expected", "message"),
    [
        ("None", [1], "double() returned None; expected [1].\nIs a `return` missing?"),
        ("'4'", 4, 'double() returned "4"; expected 4.'),
        ("[1]", [1, 2], "double() returned 1 item; expected 2.\nAt result[1]: got nothing, expected 2."),
        ("{'a': 1, 'b': 2}", {"a": 1}, 'At result["b"]: got 2, expected nothing.'),
        ("{'a': [1], 'b': 0}", {"a": [2], "b": 0}, '"a" as [1]; expected [2].\nAt result["a"][0]: got 1, expected 2.'),
        ("'x' * 500 + 'a'", "x" * 500 + "b", f'returned "…{"x" * 30}a"; expected "…{"x" * 30}b".'),
        (r"'\x1b[2J\ud800'", "", r'returned "\x1b[2J\ud800"; expected "".'),
    ],
)
def test_feedback_narrows_down_to_the_first_difference(grade, returned, expected, message):
    assert grade(f"def double():\n    return {returned}", **only(expected)).cases[0].message.endswith(message)


def test_a_traceback_has_only_the_students_lines(grade):
    source = "import json\n\ndef read(n):\n    return json.loads('{')\n\ndef double(n):\n    return read(n)"
    assert grade(source).cases[0].message.split("\n")[1:] == [
        "Line 7 of your answer, in double: return read(n)",
        "Line 4 of your answer, in read: return json.loads('{')",
    ]


@pytest.mark.parametrize(("source", "line"), [("def double(n):\n\n    return (n", 3), ("x = 1\nreturn x", 2)])
def test_a_syntax_error_names_its_line(grade, source, line):
    assert f"Line {line} of your answer" in grade(source).message


def test_prints_and_warnings_change_no_score(grade):
    noisy = "import os, sys, warnings\ndef double(n):\n    print('x' * 10**7); warnings.warn('w')\n"
    assert grade(noisy + "    os.write(1, b'[]\\n'); print(1, file=sys.stderr)\n    return 2 * n").score == 20


def test_a_failure_shows_what_was_printed_but_no_warning(grade):
    message = grade("import warnings\ndef double(n):\n    print('here'); warnings.warn('old')").cases[0].message
    assert message.endswith("It printed:\n  here")


def test_a_printed_line_that_is_cut_short_says_so(grade):
    assert grade("def double(n):\n    print('x' * 200)").cases[0].message.endswith("x…")


def test_advice_for_an_exception_needs_the_same_kind_of_exception(grade):
    mistakes = (Mistake("text", "one", "Not text.", "def double(n):\n    return int('two')"),)
    assert grade("double = lambda n: int('deux')", mistakes=mistakes).mistakes == ("text",)
    assert grade("double = lambda n: max([])", mistakes=mistakes).mistakes == ()


@pytest.mark.parametrize("body", ["print(n); raise ValueError(n)", "return [n]", "return {n}", "return {n: 1}"])
def test_a_hidden_case_shows_only_its_name_and_verdict(grade, body):
    result = grade(f"def double(n):\n    {body}")
    assert [case.message for case in result.cases if case.hidden] == ["", ""]
    assert "7001" not in str(asdict(result))
    assert "14002" not in str(asdict(result))


def test_no_job_holds_an_expected_value_or_mixes_hidden_with_visible(grade, runner):
    grade("def double(n):\n    return 0")
    assert "14002" not in repr(runner.jobs)
    assert all(len({args[0] in (1, 2) for args in job.calls}) == 1 for job in runner.jobs)


def test_changed_arguments_fail_only_where_the_challenge_forbids_them(grade):
    source = "def double(items):\n    items.append(0)\n    return 1"
    assert grade(source, **only(1, [5])).score == 20
    [case] = grade(source, unchanged_args=True, **only(1, [5])).cases
    assert (case.verdict, "changed its arguments" in case.message) == ("wrong", True)


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ("pass", "passed"),
        ("items.append(0); items.pop()", "passed"),
        ("items[1]['a'] = items[1].pop('a')", "passed"),
        ("items[1] = collections.OrderedDict(items[1])", "passed"),
        ("items[0] = True", "wrong"),
        ("items[1]['b'] = 'y'", "wrong"),
        ("items += [items, items]", "wrong"),
    ],
)
def test_arguments_count_as_changed_by_their_values(grade, change, verdict):
    source = f"import collections\ndef double(items):\n    {change}\n    return 1"
    [case] = grade(source, unchanged_args=True, **only(1, [1, {"a": 2, "b": "x"}])).cases
    assert (case.verdict, "changed its arguments" in case.message) == (verdict, verdict == "wrong")


def test_an_import_beyond_the_allowed_ones_gets_a_friendly_message(grade):
    source = "import json\nimport yaml\ndef double(n):\n    return yaml.safe_load(str(2 * n))"
    assert "Line 2 of your answer imports yaml" in grade(source).message
    assert grade(source, allowed_imports=("yaml",)).score == 20


def test_a_driver_exercises_a_class_and_stays_out_of_tracebacks(grade):
    driver = "def drive(cls, n):\n    return cls(n).twice()"
    source = "from dataclasses import dataclass\n@dataclass\nclass double:\n    n: 'int'\n    def twice(self):\n"
    assert grade(source + "        return 2 * self.n", driver=driver).score == 20
    message = grade(source + "        return 1 / 0", driver=driver).cases[0].message
    assert message.split("\n")[1:] == ["Line 6 of your answer, in twice: return 1 / 0"]


def test_a_checker_gives_partial_credit_and_a_wrong_shape_is_a_wrong_answer(grade):
    checker = "def check(args, expected, actual):\n    return (1, '') if actual + 0 == expected else (0.5, 'Nearly.')"
    result = grade("def double(n):\n    return {1: 2, 2: 5}.get(n, 'text')", checker=checker)
    assert (result.score, verdicts(result)) == (7.5, ["passed", "partial", "wrong", "wrong"])
    assert result.cases[1].message.endswith("Nearly.")


@pytest.mark.parametrize(
    "broken",
    [
        {"checker": "def check(args, expected, actual):\n    return 1 / 0"},
        {"checker": "def check(args, expected, actual):\n    return 7"},
        {"driver": "raise ImportError('gone')"},
        {"generator": "def generate(rng):\n    return 1 / 0"},
        {"generator": GENERATOR, "solution": "def double(n):\n    return 1 / 0"},
    ],
)
def test_a_fault_in_the_challenge_is_never_the_students_zero(grade, broken):
    with pytest.raises(GraderError):
        grade(RIGHT, **broken)


@pytest.mark.parametrize("count", [1, 30])
def test_generated_cases_count_as_one_and_stop_hard_coding(grade, count):
    result = grade("double = {1: 2, 2: 4, 7001: 14002, -4: -8}.get", generator=GENERATOR, generated_count=count)
    assert (result.score, verdicts(result)) == (16, ["passed"] * 4 + ["wrong"])


def test_generated_cases_follow_the_seed_and_survive_json(doubling, runner):
    first, again, other = (with_generated_cases(doubling(generator=GENERATOR), runner, seed) for seed in "aab")
    assert first == again != other
    assert Challenge.from_json(first.to_json()) == first


def test_withheld_cases_are_said_to_be_graded_later_and_never_give_full_marks(grade):
    result = grade(RIGHT, withheld_weight=4)
    assert (result.score, result.complete) == (10, False)
    assert (result.cases[-1].verdict, result.cases[-1].message) == ("skipped", "These are graded after hand-in.")


def test_advice_goes_only_to_an_answer_that_fails_in_the_same_way(grade):
    mistakes = (
        Mistake("squares", "one", "Add, do not square.", "def double(n):\n    return n * n"),
        Mistake("unsigned", "negative", "Keep the sign.", "def double(n):\n    return abs(2 * n)"),
    )
    assert grade("double = lambda n: n ** 2", mistakes=mistakes).cases[0].message.endswith("Tip: Add, do not square.")
    assert grade("double = lambda n: 99", mistakes=mistakes).mistakes == ()
    hidden = grade("double = lambda n: 2 * abs(n)", mistakes=mistakes)
    assert (hidden.advice, hidden.cases[3].message) == (("Keep the sign.",), "")


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("async def double(n):\n    return 2 * n", "`async def`"),
        ("async def twice(n):\n    return 2 * n\ndouble = lambda n: twice(n) + 0", "`async def`"),
        ("def double(n):\n    yield 2 * n", "gave a generator"),
    ],
)
def test_a_coroutine_or_generator_is_told_the_cause(grade, source, says):
    message = grade(source).cases[0].message
    assert says in message and "Use only None" not in message


def test_an_answer_with_too_many_threads_is_not_told_to_look_for_a_long_list(doubling):
    challenge, outcome = doubling(), Outcome(Ending.MEMORY, detail="it started more than 256 threads")
    assert (
        Judge(challenge)(challenge.cases[0], outcome).message
        == "double(1) was stopped: it started more than 256 threads."
    )
