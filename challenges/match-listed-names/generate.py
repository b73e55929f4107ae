import random

WORDS = ["Anna", "Maria", "Costa", "York", "and"]


def generate(rng: random.Random) -> list:
    tokens = rng.choices(WORDS, k=rng.randint(4, 10))
    starts = rng.choices(range(len(tokens)), k=rng.randint(2, 5))
    names = [" ".join(tokens[start : start + rng.randint(1, 3)]) for start in starts]
    return [[rng.choice([token, token.lower()]) for token in tokens], names]
