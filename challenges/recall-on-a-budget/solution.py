import re

TOKEN = re.compile(r"[^\W\d_]{1,8}|\d{1,3}|\S")
INTRODUCTION = re.compile(r"(\w+)(?: is called|'s name is| named) (\w+)")
COMMON = re.compile(r"a|at|in|is|me|my|now|s|the|to")
SAME = {"living": "live", "moved": "live", "working": "work", "joined": "work", "job": "work", "call": "name"}


def tokens_in(text: str) -> int:
    return len(TOKEN.findall(text))


def keywords(text: str) -> set[str]:
    """The telling words, with one spelling for each idea and no final "s"."""
    words = re.findall(r"[a-z]+", text.lower())
    return {SAME.get(word, word.removesuffix("s")) for word in words if not COMMON.fullmatch(word)}


class BudgetMemory:
    def __init__(self, budget: int):
        self.budget = budget
        self.facts: dict[str, set[str]] = {}  # each dated line, in the order told, with its keywords
        self.names: dict[str, str] = {}  # such as {"sister": "Uma"}

    def save_context(self, inputs: dict, outputs: dict) -> None:
        said = inputs["input"]
        if not said.endswith("?"):
            self.facts[said] = keywords(said)
            self.names.update(INTRODUCTION.findall(said))

    def load_memory_variables(self, inputs: dict) -> dict:
        question = inputs["input"]
        wanted = keywords(question)
        for relation, name in self.names.items():
            if relation in question:
                wanted |= keywords(name)

        def rank(line: str) -> tuple[int, int]:
            """Most shared words first. Among equals, the line that is least about anything else."""
            return -len(self.facts[line] & wanted), len(self.facts[line])

        chosen: set[str] = set()
        for line in sorted(self.facts, key=rank):
            if self.facts[line] & wanted and sum(map(tokens_in, chosen | {line})) <= self.budget:
                chosen.add(line)
        return {"history": "\n".join(line for line in self.facts if line in chosen)}
