# case: null
# advice: A `null` means that the model did not hear it this turn. It must not replace a value you have.
import json

from langchain_classic.base_memory import BaseMemory


class ClaimFormMemory(BaseMemory):
    required: list[str]
    form: dict = {}

    @property
    def memory_variables(self) -> list[str]:
        return ["known", "missing"]

    def load_memory_variables(self, inputs: dict) -> dict:
        return {
            "known": "\n".join(
                f"{name}: {self.form[name]}" for name in self.required if self.form.get(name) is not None
            ),
            "missing": ", ".join(name for name in self.required if self.form.get(name) is None),
        }

    def save_context(self, inputs: dict, outputs: dict) -> None:
        try:
            data = json.loads(outputs["response"])
        except ValueError:
            return
        if isinstance(data, dict) and isinstance(data.get("details"), dict):
            self.form.update(data["details"])

    def clear(self) -> None:
        self.form = {}
