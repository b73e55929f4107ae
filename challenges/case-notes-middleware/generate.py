import json
import random


def generate(rng: random.Random) -> list:
    turns = [["tariq", f"Line {turn}", json.dumps({"note": f"item {rng.randint(1, 99)}"})] for turn in range(4)]
    return [rng.randint(0, 2), turns]
