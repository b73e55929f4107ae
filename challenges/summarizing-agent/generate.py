import random


def generate(rng: random.Random) -> list:
    limit = rng.randint(4, 7)
    return [limit, rng.randint(1, limit - 2), ["noor"] * 5]
