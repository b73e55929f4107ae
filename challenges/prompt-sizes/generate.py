import random


def generate(rng: random.Random) -> list:
    return [rng.randint(0, 200), [[rng.randint(4, 60), rng.randint(4, 300)] for _ in range(rng.randint(1, 10))]]
