# case: roles
# advice: `dump` saves only the text, so `restore` cannot tell who spoke. Save the pairs.
import json


class CallLog:
    def __init__(self, k: int):
        self.k = k
        self.messages = []

    def save(self, said: str, reply: str) -> None:
        self.messages += [["Customer", said], ["Clerk", reply]]

    def load(self) -> str:
        recent = self.messages[-2 * self.k :] if self.k else []
        return "\n".join(f"{speaker}: {text}" for speaker, text in recent)

    def dump(self) -> str:
        return json.dumps([text for _, text in self.messages])

    def restore(self, text: str) -> None:
        self.messages = [["Customer", line] for line in json.loads(text)]
