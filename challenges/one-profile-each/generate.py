import random

VALUES = {"name": ["Ines", "Kofi", "Wen"], "city": ["York", "Hull", "Derby"], "bike": ["tandem", "tourer", "folder"]}


def generate(rng: random.Random) -> list:
    users = [f"user-{number}" for number in rng.sample(range(100), 2)]
    fields = rng.choices(list(VALUES), k=3)
    heard = [["hear", rng.choice(users), {field: rng.choice(VALUES[field])}] for field in fields]
    return [[*heard, *(["profile", user] for user in users)]]
