def generate(rng):
    return [{"canary-in-the-generator": rng.randint(1, 900)}, rng.randint(2, 5)]
