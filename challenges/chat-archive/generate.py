import random

PAIRS = [["farid", "move"], ["farid", "bill"], ["greta", "move"]]


def generate(rng: random.Random) -> list:
    steps = []
    for _ in range(rng.randint(3, 8)):
        steps.append(["add", *rng.choice(PAIRS), rng.choice(["user", "assistant"]), f"{rng.randint(2, 99)} boxes"])
        if rng.random() < 0.4:
            steps.append(["restart"])
    return [steps + [["history", *pair] for pair in PAIRS]]
