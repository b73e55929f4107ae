import random


def generate(rng: random.Random) -> list:
    customers = rng.sample(["imke", "bram", "sol", "yara"], 2)
    steps = [["ask", rng.choice(customers), f"Is ticket {rng.randint(100, 999)} ready?"] for _ in range(4)]
    steps.insert(rng.randint(1, 3), ["forget", rng.choice(customers)])
    return [f"We close at {rng.randint(4, 8)}.", steps]
