import random


def generate(rng: random.Random) -> list:
    saves = [["save", f"Seat {rng.randint(1, 99)}?", rng.choice(["Free.", "Taken."])] for _ in range(rng.randint(1, 5))]
    return [rng.randint(0, 3), [*saves, ["load"], ["restart", rng.randint(0, 4)], ["load"]]]
