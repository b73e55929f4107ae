import random

FIRST = ["Ann", "Annabel", "Kwame", "Ingrid", "Femi"]
LAST = ["Holm", "Vega", "Okoro", "Lee"]


def generate(rng: random.Random) -> list:
    cards = rng.sample([*FIRST, *(f"{first} {last}" for first in FIRST for last in LAST)], rng.randint(1, 5))
    name = rng.choice([rng.choice(rng.choice(cards).split()), f"{rng.choice(FIRST)} {rng.choice(LAST)}"])
    mention = rng.choice(["", "Dr. ", "Ms "]) + name
    return [rng.choice([mention, mention.lower()]), cards]
