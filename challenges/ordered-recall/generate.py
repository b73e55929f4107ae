import random

FACTS = ["My locker is {}.", "My bus is the {}.", "The gate code is {}.", "Room {} is booked.", "Is {} a lucky number?"]
QUESTIONS = ["Which is my locker?", "Which is my bus?", "What is the gate code?", "Which room is booked?"]


def generate(rng: random.Random) -> list:
    numbers = rng.sample(range(10, 99), rng.randint(6, 14))
    said = [f"[2025-04-0{1 + turn // 4}] {rng.choice(FACTS).format(number)}" for turn, number in enumerate(numbers)]
    return [rng.randint(2, 5), [*said, *rng.sample(QUESTIONS, 2)]]
