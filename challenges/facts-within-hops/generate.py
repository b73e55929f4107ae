import random

NAMES = ["Odile", "Hamish", "Farid", "Brightwater", "Saltmarsh", "Kestrel", "Una", "Piet"]


def generate(rng: random.Random) -> list:
    pairs = [rng.sample(NAMES, 2) for _ in range(rng.randint(4, 9))]
    triples = [[start, rng.choice(["pays", "advises", "sued"]), end] for start, end in pairs]
    return [triples, rng.sample(NAMES, rng.randint(1, 2)), rng.randint(1, 3)]
