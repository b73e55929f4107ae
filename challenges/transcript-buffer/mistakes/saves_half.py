# case: unclear-output
# advice: Find both texts before you store either. Otherwise an error leaves a question with no reply.
def pick(values: dict, key: str | None) -> str:
    if key is not None:
        return values[key]
    if len(values) != 1:
        raise ValueError(f"Cannot choose among {list(values)}")
    return next(iter(values.values()))


class TranscriptBuffer:
    def __init__(self, memory_key="history", input_key=None, output_key=None, human_prefix="Human", ai_prefix="AI"):
        self.memory_key = memory_key
        self.input_key, self.output_key = input_key, output_key
        self.human_prefix, self.ai_prefix = human_prefix, ai_prefix
        self.lines = []

    def save_context(self, inputs: dict, outputs: dict) -> None:
        self.lines.append(f"{self.human_prefix}: {pick(inputs, self.input_key)}")
        self.lines.append(f"{self.ai_prefix}: {pick(outputs, self.output_key)}")

    def load_memory_variables(self, inputs: dict) -> dict:
        return {self.memory_key: "\n".join(self.lines)}

    def clear(self) -> None:
        self.lines = []
