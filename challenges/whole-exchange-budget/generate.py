import random

ENDINGS = [[], ["assistant"], ["assistant"], ["assistant", "tool", "assistant"]]


def generate(rng: random.Random) -> list:
    roles = ["system"] * rng.randint(0, 1)
    for _ in range(rng.randint(2, 6)):
        roles += ["user", *rng.choice(ENDINGS)]
    return [[{"role": role, "tokens": rng.randint(3, 15)} for role in roles], rng.randint(10, 90)]
