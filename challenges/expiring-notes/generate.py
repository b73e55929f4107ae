import random


def generate(rng: random.Random) -> list:
    steps, now = [], 0
    for number in range(16):
        now += rng.randint(0, 3)
        key = rng.choice("abc")
        put = ["put", key, f"Note {number}", now, rng.choice([None, 0, 3, 5, 8])]
        steps.append(rng.choice([put, put, ["get", key, now], ["get", key, now], ["sweep", now]]))
    return [rng.random() < 0.5, [*steps, ["sweep", now + 4]]]
