import random


def generate(rng: random.Random) -> list:
    hits = [
        {"key": f"note-{number}", "score": score / 1000, "day": rng.randint(0, 100), "tokens": rng.randint(4, 20)}
        for number, score in enumerate(rng.sample(range(1000), rng.randint(4, 9)))
    ]
    return [hits, rng.randint(101, 106), rng.choice([0.2, 0.3, 0.4]), rng.choice([14, 30, 60]), rng.randint(15, 50)]
