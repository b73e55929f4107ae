import random

CITIES = ["Vienna", "Ghent", "Turin", "Basel", "Malmö"]


def generate(rng: random.Random) -> list:
    history = []
    for _ in range(rng.randint(0, 5)):
        history.append({"role": "user", "content": f"Which platform for {rng.choice(CITIES)}?"})
        history.append({"role": "assistant", "content": f"Platform {rng.randint(1, 12)}."})
    return [f"You work at {rng.choice(CITIES)} station.", history, f"When do we reach {rng.choice(CITIES)}?"]
