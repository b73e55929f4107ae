import random

NAMES = ["Kwame", "Ingrid", "Marisol", "Tobias", "someone", "nobody"]


def generate(rng: random.Random) -> list:
    steps = []
    for _ in range(rng.randint(2, 6)):
        line = f"{rng.choice(NAMES)} {rng.choice(['helps', 'calls', 'prompts'])} {rng.choice(NAMES)}"
        steps += [[action, line] for action in rng.choice([["load", "save"], ["load"], ["save"]])]
    return [steps]
