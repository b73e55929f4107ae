import random


def generate(rng: random.Random) -> list:
    texts = [f"Is seat {rng.randint(1, 80)} free?" for _ in range(rng.randint(2, 5))]
    return [[["system", f"You look after coach {rng.randint(1, 14)}."]], texts, [rng.randint(1, 6)]]
