import random


def generate(rng: random.Random) -> list:
    wanted, other = rng.sample(["shed", "key", "hose", "mint", "clay"], 2)
    users, topics = ["marit", "olu"], ["plot", "plants"]
    # Each note has a different share of the wanted word, so that no two scores tie.
    steps = [
        ["add", rng.choice(users), f"note-{count}", " ".join([wanted, *[other] * count]), rng.choice(topics)]
        for count in rng.sample(range(8), 8)
    ]
    steps += [["recall", user, wanted, rng.randint(1, 4), rng.choice([None, *topics])] for user in users]
    return [rng.choice([0.1, 0.22, 0.4]), steps]
