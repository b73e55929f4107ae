import random

NAMES = ["buffer", "entity", "graph", "profile", "retrieval", "summary", "window"]


def generate(rng: random.Random) -> list:
    runs = []
    for name in rng.sample(NAMES, rng.randint(3, 6)):
        recall, tokens = rng.randrange(20, 90, 10), rng.randrange(100, 600, 100)
        for _ in range(rng.choice([1, 2, 4])):
            runs.append({"strategy": name, "recall": recall + rng.choice([-10, 0, 10]), "tokens": tokens})
    rng.shuffle(runs)
    return [runs, rng.choice([0, 20, 40])]
