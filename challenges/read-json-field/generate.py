import json
import random


def generate(rng: random.Random) -> list:
    data = {
        "reply": f"Claim {rng.randint(100, 999)} is open.",
        "checks": {"complete": rng.random() < 0.5, "next": rng.choice(["photos", "receipts", None])},
    }
    text = rng.choice(["", "Sure: ", "```json\n"]) + json.dumps(data) + rng.choice(["", "\n```", " {done}"])
    return [text, rng.choice(["reply", "reply", "checks.next", "checks.complete", "stage", "stage.next"])]
