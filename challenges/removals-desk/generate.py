import random


def generate(rng: random.Random) -> list:
    def ask() -> list:
        return ["ask", rng.choice(["farid", "greta"]), "move", f"{rng.randint(2, 99)} boxes"]

    return [[ask(), ask(), ["restart"], ask(), ["erase", rng.choice(["farid", "greta"])], ask()]]
