import random

PARTS = [["Odile", "Farid", "Una", ""], ["knows", "owns", "lives in"], ["Piet", "Perth, Australia", "Kestrel (UK)"]]


def generate(rng: random.Random) -> list:
    pieces = []
    for _ in range(rng.randint(1, 5)):
        parts = [rng.choice(choices) for choices in PARTS][: rng.choice([2, 3, 3, 3])]
        shape = rng.choice(["({})", " ({}).", "Output: ({})", "({}", "NONE"])
        pieces.append(shape.format(rng.choice([",", ", "]).join(parts)))
    return ["<|>".join(pieces)]
