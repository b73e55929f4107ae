import random


def generate(rng: random.Random) -> list:
    turns = [[rng.choice(["wren", "wren", "idris"]), f"Is seat {rng.randint(1, 99)} free?"] for _ in range(5)]
    return [rng.randint(4, 7), turns]
