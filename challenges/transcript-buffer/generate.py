import random

PARTS = ["chain", "saddle", "bell", "tyre", "pedal", "brake"]
SETTINGS = {
    "memory_key": "so_far",
    "input_key": "question",
    "output_key": "answer",
    "human_prefix": "Customer",
    "ai_prefix": "Mechanic",
}


def generate(rng: random.Random) -> list:
    settings = {name: value for name, value in SETTINGS.items() if rng.random() < 0.5}
    steps = []
    for _ in range(rng.randint(1, 12)):
        inputs = {"question": f"How much is a {rng.choice(PARTS)}?"}
        outputs = {"answer": f"{rng.randint(3, 60)} pounds."}
        if rng.random() < 0.3:
            rng.choice([inputs, outputs])["branch"] = "Quay"
        steps.append(["save", inputs, outputs])
    return [settings, [*steps, ["load"]]]
