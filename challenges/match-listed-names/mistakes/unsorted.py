# case: two-names
# advice: Choose by length, but return the matches in the order of the text.
def match_names(tokens: list[str], names: list[str]) -> list[list[int]]:
    lowered = [token.lower() for token in tokens]
    matches = []
    for name in names:
        words = name.lower().split()
        for start in range(len(tokens)):
            if lowered[start : start + len(words)] == words:
                matches.append([start, start + len(words)])

    chosen, taken = [], set()
    for start, end in sorted(matches, key=lambda match: (match[0] - match[1], match[0])):
        if taken.isdisjoint(range(start, end)):
            chosen.append([start, end])
            taken.update(range(start, end))
    return chosen
