import json

import pytest

from memcourse.authoring.check import scope_of
from memcourse.authoring.scaffold import new_course
from memcourse.authoring.structure import check_structure
from memcourse.content.course import Course


class Draft:
    """A scaffolded course, to spoil in one way at a time."""

    def __init__(self, root):
        new_course(root)
        self.root = root
        self.lesson = root / "lessons" / "01-first-steps" / "lesson.md"
        self.quiz = self.lesson.with_name("quiz.toml")
        self.challenge = root / "challenges" / "long-words"

    @property
    def course(self):
        return Course(self.root)

    def append(self, text):
        """Add to the lesson, and return the number of the first new line."""
        before = self.lesson.read_text(encoding="utf-8") + "\n"
        self.lesson.write_text(f"{before}{text}\n", encoding="utf-8")
        return before.count("\n") + 1

    def replace(self, path, old, new):
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    def set_cases(self, *pairs):
        """Replace the cases, and remove the mistakes and the generator that went with them."""
        cases = [{"id": f"c{at}", "name": "A case", "args": a, "expected": e} for at, (a, e) in enumerate(pairs)]
        (self.challenge / "cases.json").write_text(json.dumps(cases))
        for path in [*self.challenge.glob("mistakes/*.py"), self.challenge / "generate.py"]:
            path.unlink()

    def structure(self, *ids):
        """The complaints of the checks that run no code."""
        return [one.text for one in check_structure(self.course, scope_of(self.course, ids)).complaints]


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path.resolve() / "course")
