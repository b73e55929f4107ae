# case: second-fold
# advice: What `summarize` returns already covers the old summary. Replace the summary with it, rather than adding to it.
class SummaryBuffer:
    def __init__(self, summarize, max_words: int):
        self.summarize = summarize
        self.max_words = max_words
        self.summary = ""
        self.recent = []

    def add(self, line: str) -> None:
        self.recent.append(line)
        removed = []
        while sum(len(kept.split()) for kept in self.recent) > self.max_words:
            removed.append(self.recent.pop(0))
        if removed:
            self.summary += self.summarize(self.summary, removed)

    def context(self) -> list[str]:
        return [self.summary, *self.recent] if self.summary else list(self.recent)
