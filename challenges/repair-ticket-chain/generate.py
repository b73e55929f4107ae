import random


def generate(rng: random.Random) -> list:
    turns = [[rng.choice(["Hamlet", "Medea"]), f"Is seat {rng.randint(1, 99)} free?"] for _ in range(5)]
    return [rng.randint(1, 3), turns]
