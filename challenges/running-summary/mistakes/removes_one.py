# case: several-lines
# advice: One long line can push out several old ones. Use `while`, not `if`.
class SummaryBuffer:
    def __init__(self, summarize, max_words: int):
        self.summarize = summarize
        self.max_words = max_words
        self.summary = ""
        self.recent = []

    def add(self, line: str) -> None:
        self.recent.append(line)
        removed = []
        if sum(len(kept.split()) for kept in self.recent) > self.max_words:
            removed.append(self.recent.pop(0))
        if removed:
            self.summary = self.summarize(self.summary, removed)

    def context(self) -> list[str]:
        return [self.summary, *self.recent] if self.summary else list(self.recent)
