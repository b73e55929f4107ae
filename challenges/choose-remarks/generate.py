import random

NAMES = ["Laura", "Daniel", "Maria", "Siemens"]


def generate(rng: random.Random) -> list:
    remarks = []
    for room in range(rng.randint(3, 8)):
        names = rng.sample(NAMES, rng.randint(1, 3))
        remarks.append({"text": f"{' and '.join(names)} booked room {room + 1}", "names": names})
    return [remarks, rng.sample(NAMES, rng.randint(1, 3)), rng.randint(4, 22)]
