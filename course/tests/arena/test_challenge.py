"""A challenge scored by the arena, through the three files exactly as the manual gives them."""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random

import pytest

from memcourse.arena.challenge import check_contexts
from memcourse.arena.pools import POOLS
from memcourse.models import MemoryModel, count_tokens

MANUAL = (Path(__file__).parents[3] / "docs" / "inspector-and-arena.md").read_text(encoding="utf-8")
RECIPE = "\n".join(re.findall(r"```python\n# \w+\.py\n(.*?)```", MANUAL, re.DOTALL))
FILES = {}
exec(RECIPE, FILES)
CASES = [json.loads(json.dumps(FILES["generate"](Random(seed)))) for seed in range(6)]


def credits(entry, cases=CASES):
    return [FILES["check"](case["args"], case["expected"], FILES["drive"](entry, *case["args"]))[0] for case in cases]


class Buffer:
    def __init__(self, budget):
        self.budget, self.lines = budget, []

    def save_context(self, inputs, outputs):
        self.lines += [f"Human: {inputs['input']}", f"AI: {outputs['output']}"]

    def load_memory_variables(self, inputs):
        return {"history": "\n".join(self.pick(inputs["input"]))}

    def pick(self, question):
        return self.lines


class Window(Buffer):
    def pick(self, question):
        return self.lines[-8:]


class Summary(Buffer):
    summary = ""

    def save_context(self, inputs, outputs):
        from langchain_classic.memory.prompt import SUMMARY_PROMPT

        super().save_context(inputs, outputs)
        prompt = SUMMARY_PROMPT.format(summary=self.summary, new_lines="\n".join(self.lines[-2:]))
        self.summary = MemoryModel().invoke(prompt).text

    def pick(self, question):
        return [self.summary]


@cache
def words(text):
    found = set(re.findall(r"[a-z]{2,}", text.lower()))
    return {word[:4] for word in found - {"human", "my", "is", "what", "where", "does", "do", "did", "to", "the", "in"}}


class Nearest(Buffer):
    """Retrieval alone: fills the budget with the lines that share most words with the question."""

    def pick(self, question):
        return sorted(self.lines[::2], key=lambda line: len(words(line) & words(question)))


class Designed(Buffer):
    """Keeps statements with their dates, follows a name to its facts, and gives them in the order they were told."""

    def save_context(self, inputs, outputs):
        if not inputs["input"].endswith("?"):
            self.lines.append(f"Human: {inputs['input']}")

    def pick(self, question):
        @cache
        def topics(text):
            for topic, phrasings in {"live": "moved|living", "work": "joined|job at", "name": "Call me"}.items():
                text = re.sub(phrasings, topic, text)
            return words(text)

        def relevance(line):
            shared = topics(line) & wanted
            return sum(1 / sum(word in topics(other) for other in self.lines) for word in shared)

        wanted = topics(question)
        wanted = wanted | words(" ".join(re.findall(r"[A-Z]\w+", max(self.lines, key=relevance))))
        about_me = re.search(r"\bI\b", question)
        chosen = []
        for line in sorted(filter(relevance, self.lines), key=relevance, reverse=True):
            if (not about_me or re.search(r"\bI\b", line)) and count_tokens("\n".join([*chosen, line])) <= self.budget:
                chosen.append(line)
        return [line for line in self.lines if line in chosen]


class Undated(Designed):
    def pick(self, question):
        return [re.sub(r"\[.*?\] ", "", line) for line in super().pick(question)]


def test_only_a_well_designed_memory_earns_everything():
    assert credits(Designed) == [1] * len(CASES)


@pytest.mark.parametrize(
    ("entry", "most"), [(Buffer, 0.4), (Window, 0.4), (Summary, 0.7), (Nearest, 0.9), (Undated, 0.9)]
)
def test_simpler_memories_earn_part(entry, most):
    earned = credits(entry, CASES[:3])
    assert min(earned) > 0 and sum(earned) / len(earned) < most


class Empty(Buffer):
    def pick(self, question):
        return []


class Stuffed(Buffer):
    """Remembers nothing, and offers as many candidates as fit."""

    def pick(self, question):
        if "collect" in question:
            return [f"I collect {things}." for things in POOLS["collection"]]
        if cities := re.findall(r"visit to (\w+)", question):
            return [f"[2025-01-0{day}] Human: I visited {city}." for day, city in enumerate(cities, 1)]
        if "live" in question:
            return [f"I live in {' and '.join(POOLS['city'])}."]
        kind = next((kind for kind in ("colour", "dish", "drink") if kind in question), "pet")
        thing = re.sub(r"What(?: is|'s)|\?", "", question)
        return [f"{thing} is {' or '.join(POOLS[kind])}."]


@pytest.mark.parametrize("entry", [Empty, Stuffed])
def test_remembering_nothing_earns_nothing(entry):
    assert credits(entry) == [0] * len(CASES)


@pytest.mark.parametrize("actual", [None, "x" * 25, {}, [], [""] * 24, [None] * 25, [["a"]] * 25, CASES[0]["expected"]])
def test_a_wrong_shape_earns_nothing_and_says_why(actual):
    credit, message = check_contexts(CASES[0]["args"], CASES[0]["expected"], actual)
    assert credit == 0 and re.search("list of 25|must be a string", message)


def test_the_message_tells_of_the_budget_and_the_misses():
    args, expected = CASES[0]["args"], CASES[0]["expected"]
    contexts = FILES["drive"](Buffer, *args)
    credit, message = check_contexts(args, expected, contexts)
    assert "abstention 5/5" in message and "25 of 25 contexts were over 120" in message and "Asked" in message
    assert check_contexts(args, expected, contexts, full_marks_at=credit / 2)[0] == 1


def test_the_challenges_files_load_no_heavy_library():
    use = "case = generate(__import__('random').Random(0)); check(case['args'], case['expected'], ['I am Ada.'] * 25)"
    heavy = (
        "import sys; print([name for name in sys.modules if name.startswith(('langchain', 'matplotlib', 'jinja2'))])"
    )
    done = subprocess.run([sys.executable, "-c", f"{RECIPE}\n{use}\n{heavy}"], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
