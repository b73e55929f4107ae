import random

NAMES = ["Kwame", "Ingrid", "Marisol", "Tobias"]


def generate(rng: random.Random) -> list:
    exchanges = [[" helps ".join(rng.sample(NAMES, 2)), f"Reply {n}"] for n in range(rng.randint(2, 4))]
    return [exchanges, rng.randint(1, 4), [], f"is {rng.choice(exchanges)[0].split()[0]} here"]
