import json
import random

NAMES = ["policy", "room", "cost", "injured"]


def generate(rng: random.Random) -> list:
    def reply() -> str:
        details = {name: rng.choice([None, rng.randint(0, 999), "hall"]) for name in rng.sample(NAMES, 2)}
        return json.dumps({"details": details, "reply": "Thank you."})

    return [rng.sample(NAMES, 3), [reply() for _ in range(3)]]
