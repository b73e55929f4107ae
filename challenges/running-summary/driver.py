import copy


def drive(entry, max_words, lines, meddle=False):
    """Add the lines. With `meddle`, also use a second buffer and empty each list that context() returns."""
    calls = []

    def summarize(summary, lines):
        calls.append([summary, list(lines)])
        return f"S{len(calls)}"

    memory = entry(summarize, max_words)
    for line in lines:
        memory.add(line)
        shown = memory.context()
        if meddle:
            shown.clear()
            entry(lambda summary, lines: "another buffer's summary", max_words).add("another buffer")
    return {"context": copy.copy(memory.context()), "summarize calls": calls}
