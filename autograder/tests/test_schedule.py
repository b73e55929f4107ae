"""No case fails because of another."""

from memgrader.challenge import Case
from memgrader.job import Ending, Outcome

GENERATOR = "def generate(rng):\n    return [rng.randint(10, 10**6)]"


def test_each_case_starts_from_freshly_run_code(grade):
    assert grade("seen = []\ndef double(n):\n    seen.append(n)\n    return 2 * sum(seen)").score == 20


def test_a_failure_in_a_shared_child_is_confirmed_alone(grade):
    source = "import sys\ndef double(n):\n    sys.calls = getattr(sys, 'calls', 0) + 1\n    return 2 * n * sys.calls"
    assert grade(source, generator=GENERATOR).score == 20


def test_a_right_answer_needs_only_two_children(grade, runner):
    assert grade("double = lambda n: 2 * n", generator=GENERATOR).complete
    assert len(runner.jobs) == 2


def test_a_crash_costs_only_its_own_case(grade):
    result = grade("import os\ndef double(n):\n    return os._exit(0) if n in (1, 7001) else 2 * n")
    assert [case.verdict for case in result.cases] == ["error", "passed", "error", "passed"]


def test_a_loop_on_some_inputs_costs_only_those_cases(grade):
    result = grade("def double(n):\n    while n != 2: pass\n    return 4", timeout_ms=200)
    assert [case.verdict for case in result.cases] == ["timeout", "passed", "timeout", "timeout"]


def test_a_slow_answer_gets_the_full_limit(grade):
    source = (
        "import time\ndef double(n):\n    end = time.process_time() + 0.3\n    while time.process_time() < end: pass\n"
    )
    assert grade(source + "    return 2 * n", timeout_ms=1500).score == 20


def test_an_answer_that_always_loops_is_allowed_under_three_limits(grade, runner):
    cases = tuple(Case(str(n), "case", [n], 2 * n, hidden=n > 2) for n in range(8))
    result = grade("def double(n):\n    while True: pass", cases=cases, generator=GENERATOR, timeout_ms=600)
    assert {case.verdict for case in result.cases} == {"timeout"}
    assert sum(job.limit_s for job in runner.jobs) <= 3 * 0.6


def test_an_answer_that_always_sleeps_is_too(grade, runner):
    result = grade("import time\ndouble = lambda n: time.sleep(60)", timeout_ms=400)
    assert {case.verdict for case in result.cases} == {"timeout"}
    assert sum(job.limit_s for job in runner.jobs) <= 3 * 0.4


def test_a_wall_clock_expiry_is_retried(grade, runner):
    really_run, stalls = runner.run, [[Outcome(Ending.WALL)]] * 2  # the first slice, then the full limit
    runner.run = lambda job: stalls.pop() if stalls and job.calls[0] == [1] else really_run(job)
    assert grade("double = lambda n: 2 * n").score == 20
    assert not stalls
