# case: few
# advice: While the log is short, `len(messages) - 2 * k` is negative, and a negative start counts from the end. Do not let it go below 0.
import json


class CallLog:
    def __init__(self, k: int):
        self.k = k
        self.messages = []

    def save(self, said: str, reply: str) -> None:
        self.messages += [["Customer", said], ["Clerk", reply]]

    def load(self) -> str:
        recent = self.messages[len(self.messages) - 2 * self.k :]
        return "\n".join(f"{speaker}: {text}" for speaker, text in recent)

    def dump(self) -> str:
        return json.dumps(self.messages)

    def restore(self, text: str) -> None:
        self.messages = json.loads(text)
