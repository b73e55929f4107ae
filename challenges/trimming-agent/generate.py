import random


def generate(rng: random.Random) -> list:
    texts = [rng.choice(["Track it.", "It is late.", "Is order 6204 on its way?"]) for _ in range(3)]
    return [f"The depot closes at {rng.randint(4, 9)}.", rng.randint(32, 55), texts]
