import random


def generate(rng: random.Random) -> list:
    users, layout = ["ann", "anna", "hanna"], {}
    for number, user in enumerate(users):
        layout[f"travellers/{user}/{rng.choice(['notes', 'trips/old'])}"] = rng.randint(1, 30)
        layout[f"travellers/{user}/threads"] = [f"chat-{number}{n}" for n in range(rng.randint(0, 3))]
    return [layout, rng.choice(users)]
