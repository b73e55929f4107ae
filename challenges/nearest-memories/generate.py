import random


def generate(rng: random.Random) -> list:
    dims = rng.randint(2, 5)
    keys = rng.sample(["beans", "clay", "fig", "hose", "key", "mint", "pear", "shed"], rng.randint(3, 8))
    query, *vectors = ([rng.randint(-4, 4) for _ in range(dims)] for _ in range(len(keys) + 1))
    return [query, dict(zip(keys, vectors, strict=True)), rng.randint(1, 5)]
