import random

GUESTS = {"Maria Costa": ["Maria", "Dr Costa"], "Omar Haddad": ["Omar"], "Wen Li": ["Mr Li"]}


def generate(rng: random.Random) -> list:
    forms = [form for name, others in GUESTS.items() for form in [name, *others]]
    steps = [["save", f"{rng.choice(forms)} booked table {rng.randint(1, 99)}{rng.choice('..?')}"] for _ in range(10)]
    steps += [["load", f"Are {' and '.join(rng.sample(forms, 2)).lower()} in?"] for _ in range(3)]
    return [GUESTS, rng.randint(1, 4), steps]
