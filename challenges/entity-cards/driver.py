import copy


def drive(entry, steps, replies=None):
    """Play ["load" | "save" | "new", line] steps. Capitalised words are names, unless `replies` has the line."""
    extracted, rewritten, loaded = [], [], []

    def extract(previous, line):
        extracted.append([previous, line])
        return (replies or {}).get(line) or ", ".join(word for word in line.split() if word.istitle()) or "NONE"

    def rewrite(name, note, line):
        rewritten.append([name, note, line])
        return f"note {len(rewritten)}"

    cards = entry(extract, rewrite)
    for action, line in steps:
        if action == "new":
            cards = entry(extract, rewrite)
        elif action == "load":
            loaded.append(copy.copy(cards.load(line)))
        else:
            cards.save(line)
    return {"loads returned": loaded, "rewrite calls": rewritten, "extract calls": extracted}
