import random

WORDS = ["guests", "tulips", "cake", "hall", "band", "menu", "chairs", "toast"]


def generate(rng: random.Random) -> list:
    lines = [" ".join(rng.choices(WORDS, k=rng.randint(1, 5))) for _ in range(rng.randint(1, 9))]
    return [rng.randint(2, 10), lines]
