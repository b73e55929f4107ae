# case: window
# advice: `k` counts exchanges, and each is two messages.
import json


class CallLog:
    def __init__(self, k: int):
        self.k = k
        self.messages = []

    def save(self, said: str, reply: str) -> None:
        self.messages += [["Customer", said], ["Clerk", reply]]

    def load(self) -> str:
        recent = self.messages[-self.k :] if self.k else []
        return "\n".join(f"{speaker}: {text}" for speaker, text in recent)

    def dump(self) -> str:
        return json.dumps(self.messages)

    def restore(self, text: str) -> None:
        self.messages = json.loads(text)
