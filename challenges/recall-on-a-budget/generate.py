import random

from memcourse.arena.challenge import make_case


def generate(rng: random.Random) -> dict:
    return make_case(rng, turns=100, budget=80)
