import random

WORDS = ["ferry", "ticket", "Monday", "cabin", "bicycle", "refund", "harbour", "café", "luggage", "late"]


def generate(rng: random.Random) -> list:
    count = rng.randint(0, 12)
    messages = [
        {"role": ("user", "assistant")[number % 2], "content": " ".join(rng.sample(WORDS, 2))}
        for number in range(count)
    ]
    return [messages, rng.randint(0, count + 1), rng.randint(0, count // 2 + 1)]
