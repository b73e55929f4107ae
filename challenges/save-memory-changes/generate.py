import random


def generate(rng: random.Random) -> list:
    texts = ["Likes trams.", "Likes ferries.", "Likes sleepers."]
    keys = [f"note-{number}" for number in range(8)]
    stored = {key: rng.choice(texts) for key in rng.sample(keys, 5)}
    changes = [["RemoveDoc", None], *(["Memory", text] for text in texts)]
    return [stored, [[key, *rng.choice(changes)] for key in rng.sample(keys, 5)]]
