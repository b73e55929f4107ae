import random


def generate(rng: random.Random) -> list:
    lines = [f"Bring {rng.randint(2, 99)} boxes." for _ in range(rng.randint(2, 4))]
    return [rng.choice(["buffer", "window", "summary", "summary buffer"]), lines, [], False]
