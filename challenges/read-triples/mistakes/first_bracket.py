# case: inner-brackets
# advice: A name can hold brackets of its own. Cut at the last `)`, not the first.
def read_triples(reply: str) -> dict[str, list]:
    triples, rejected = [], []
    for piece in map(str.strip, reply.split("<|>")):
        if piece in ("", "NONE"):
            continue
        _, _, opened = piece.partition("(")
        inside, _, _ = opened.partition(")")
        parts = [part.strip() for part in inside.split(",", 2)]
        if len(parts) != 3 or not all(parts):
            rejected.append(piece)
        elif parts not in triples:
            triples.append(parts)
    return {"triples": triples, "rejected": rejected}
