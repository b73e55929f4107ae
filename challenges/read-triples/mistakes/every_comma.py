# case: comma
# advice: Split at the first two commas only: `split(",", 2)`.
def read_triples(reply: str) -> dict[str, list]:
    triples, rejected = [], []
    for piece in map(str.strip, reply.split("<|>")):
        if piece in ("", "NONE"):
            continue
        _, _, opened = piece.partition("(")
        inside, _, _ = opened.rpartition(")")
        parts = [part.strip() for part in inside.split(",")]
        if len(parts) != 3 or not all(parts):
            rejected.append(piece)
        elif parts not in triples:
            triples.append(parts)
    return {"triples": triples, "rejected": rejected}
