import pytest

from memcourse.authoring.challenges import check_challenge

HEAD = "def long_words(text, shortest):\n"
RIGHT = f"{HEAD}    return [word for word in text.split() if len(word) >= shortest]\n"


def complaints(draft):
    found = check_challenge(draft.course, "long-words").complaints
    return [one.text.removeprefix(str(draft.challenge)).lstrip("/\\") for one in found]


@pytest.mark.parametrize(
    ("name", "source", "problem"),
    [
        ("prompt.md", "", "missing or empty"),
        ("challenge.toml", 'title = "T"\nentry = "long_words"\npionts = 2', 'Did you mean "points"?'),
        ("solution.py", f"import yaml\n{RIGHT}", "add it to `allowed_imports`"),
        ("starter.py", "def other(): ...", "does not define `long_words`"),
        ("starter.py", RIGHT.replace(">=", ">"), "its code earns"),
        ("generate.py", "def generate(rng): return ['a bc', 2]", "same cases for every seed"),
        ("generate.py", "import random\ndef generate(rng): return [str(random.random()), 2]", "for the same seed"),
        ("generate.py", "def generate(rng): return [rng.choice(list(set('abcdefgh'))), 1]", "for the same seed"),
        ("generate.py", "def generate(rng): return 1 / 0", "ZeroDivisionError"),
        ("checker.py", "def check(args, expected, actual): return set(actual) <= set(expected)", "earns a credit"),
        (
            "checker.py",
            "def check(a, expected, actual): return None if actual == 0 else actual == expected",
            "grader error",
        ),
        ("mistakes/right.py", f"# case: order\n# advice: No.\n{RIGHT}", "Add a case that catches it"),
        ("mistakes/odd.py", f"# case: empty\n# advice: No.\n{HEAD}    return []", 'Name "long-words", which it fails'),
        (
            "mistakes/dice.py",
            f"# case: order\n# advice: No.\nimport os\n{HEAD}    return os.urandom(8).hex()",
            "not get its advice",
        ),
    ],
)
def test_a_fault_is_reported_against_its_file(draft, name, source, problem):
    (draft.challenge / name).write_text(source)
    assert any(name.split("/")[-1] in one and problem in one for one in complaints(draft))


def test_a_sound_checker_passes_though_junk_makes_it_raise_or_is_sometimes_right(draft):
    source = "def check(args, expected, actual): return sorted(actual + []) == sorted(expected)"
    (draft.challenge / "checker.py").write_text(source)
    assert complaints(draft) == []


def test_the_author_is_told_how_the_solution_fails_a_hidden_case(draft):
    draft.replace(draft.challenge / "cases.json", '["zebra", "antelope"]', '["zebra", "gnu"]')
    [complaint] = complaints(draft)
    assert complaint.startswith('solution.py, case "order"')
    assert '"antelope"' in complaint and '"gnu"' in complaint


def test_a_generated_expectation_is_tried_under_further_seeds(draft):
    (draft.challenge / "generate.py").write_text(
        "import random\n"
        "def generate(rng):\n"
        "    practice = random.Random('practice/long-words')\n"
        "    known, drawn = [practice.random() for _ in range(20)], rng.random()\n"
        "    return {'args': [str(drawn), 1], 'expected': [str(drawn)] if drawn in known else []}\n"
    )
    [complaint] = complaints(draft)
    assert "solution.py fails a generated case" in complaint


def test_a_constant_may_earn_a_third_and_no_more(draft):
    draft.set_cases((["a", 1], ["a"]), (["b", 1], ["b"]), (["c", 1], ["c"]))
    assert complaints(draft) == []
    draft.replace(draft.challenge / "cases.json", '"c"', '"a"')
    [complaint] = complaints(draft)
    assert "only returns ['a'] earns 67%" in complaint


def test_returning_an_argument_is_tried_through_the_driver(draft):
    draft.set_cases((["a"], "A"), (["b"], "B"), (["c"], "C"))
    (draft.challenge / "driver.py").write_text("def drive(entry, text): return entry(text, 1)[0].upper()")
    [complaint] = complaints(draft)
    assert "only returns its argument 1 earns 100%" in complaint


def test_two_mistakes_that_fail_a_case_alike_are_reported(draft):
    source = f"# case: exact-length\n# advice: Return something.\n{HEAD}    return []"
    (draft.challenge / "mistakes" / "nothing.py").write_text(source)
    assert any("just as strictly_longer.py does" in one for one in complaints(draft))


def test_a_lesson_that_spoils_the_solution_is_reported(draft):
    # A name that the solution lacks, if only on a path never taken, has the lesson's cells searched.
    draft.replace(draft.challenge / "solution.py", "    return", "    assert shortest, WARNING\n    return")
    draft.replace(draft.lesson, "<!-- quiz -->", "```python\ndef len(word):\n    return 0\n```")
    [complaint] = complaints(draft)
    assert "the solution fails in the solved notebook" in complaint and "def len(word)" in complaint
