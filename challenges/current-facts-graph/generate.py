import random

OBJECTS = {"lives in": ["Perth", "Oban", "Leith"], "works at": ["Kestrel", "Saltmarsh"], "knows": ["Una", "Piet"]}


def generate(rng: random.Random) -> list:
    relations = rng.choices(list(OBJECTS), k=rng.randint(5, 10))
    triples = [[rng.choice(["Odile", "Hamish"]), relation, rng.choice(OBJECTS[relation])] for relation in relations]
    return [rng.sample(list(OBJECTS), rng.randint(1, 2)), triples]
