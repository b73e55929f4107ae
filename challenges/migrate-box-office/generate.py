import random


def generate(rng: random.Random) -> list:
    turns = [
        [rng.choice(["wren", "idris"]), rng.choice(["Hamlet", "Medea"]), f"Is seat {rng.randint(1, 99)} free?"]
        for _ in range(3)
    ]
    return [rng.randint(0, 3), {"wren": rng.randint(1, 4)}, turns]
