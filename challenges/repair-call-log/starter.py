import json


class CallLog:
    messages = []

    def __init__(self, k: int):
        self.k = k

    def save(self, said: str, reply: str) -> None:
        self.messages += [["Customer", said], ["Clerk", reply]]

    def load(self) -> str:
        recent = self.messages[-self.k :]
        return "\n".join(f"{speaker}: {text}" for speaker, text in recent)

    def dump(self) -> str:
        return json.dumps([text for _, text in self.messages])

    def restore(self, text: str) -> None:
        self.messages = [["Customer", line] for line in json.loads(text)]
