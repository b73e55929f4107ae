# case: one-name
# advice: The load has just found these names. Reuse them in `save`, and spare a model call.
class EntityCards:
    def __init__(self, extract, rewrite):
        self.extract = extract
        self.rewrite = rewrite
        self.notes = {}
        self.previous = ""
        self.loaded = {}

    def names_in(self, line: str) -> list[str]:
        names = [part.strip() for part in self.extract(self.previous, line).split(",")]
        return [name for name in dict.fromkeys(names) if name not in ("", "NONE")]

    def load(self, line: str) -> dict[str, str]:
        names = self.names_in(line)
        self.loaded = {line: names}
        return {name: self.notes[name] for name in names if name in self.notes}

    def save(self, line: str) -> None:
        names = self.names_in(line)
        for name in names:
            self.notes[name] = self.rewrite(name, self.notes.get(name, ""), line)
        self.previous = line
        self.loaded = {}
