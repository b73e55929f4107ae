import random


def generate(rng: random.Random) -> list:
    branches = ["Quay", "Mill Lane", "Old Market", "Station Road"]
    return [[[rng.choice(branches), f"Is ticket {rng.randint(100, 999)} ready?"] for _ in range(rng.randint(2, 4))]]
