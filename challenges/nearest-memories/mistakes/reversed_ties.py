# case: ties
# advice: `reverse=True` also reverses the order of equal scores. Sort by `(-similarity, key)`.
import math


def nearest(query: list[float], vectors: dict[str, list[float]], k: int) -> list[str]:
    return sorted(vectors, key=lambda key: (cosine(query, vectors[key]), key), reverse=True)[:k]


def cosine(a: list[float], b: list[float]) -> float:
    lengths = math.hypot(*a) * math.hypot(*b)
    if not lengths:
        return 0
    return round(sum(x * b[i] for i, x in enumerate(a)) / lengths, 6)
