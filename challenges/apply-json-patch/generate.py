import random


def generate(rng: random.Random) -> list:
    words = ["hills", "maps", "cake", "rain", "tandems", "canals"]
    record = {"city": rng.choice(["Leeds", None]), "likes": rng.sample(words, 3), "bike": {"gears": rng.randint(1, 12)}}
    patches = []
    for _ in range(rng.randint(1, 3)):
        patch = {
            "op": rng.choice(["add", "replace", "remove"]),
            "path": rng.choice(["/city", "/size", "/bike/gears", "/likes/0", "/likes/1", "/likes/3"]),
        }
        patches.append(patch if patch["op"] == "remove" else {**patch, "value": rng.choice(words)})
    return [record, patches]
