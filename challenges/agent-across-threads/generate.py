import random


def generate(rng: random.Random) -> list:
    users = [f"user-{number}" for number in rng.sample(range(100), 2)]
    profiles = {users[0]: {"punctures": rng.randint(0, 3), "city": rng.choice(["Hull", None])}}
    speakers = rng.choices(users, k=3)
    return [profiles, [[user, f"{user}-{rng.randint(1, 2)}", {"size": rng.randint(47, 62)}] for user in speakers]]
