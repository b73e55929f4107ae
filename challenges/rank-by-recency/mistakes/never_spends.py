# case: fresh-wins
# advice: The budget is for all the hits together. Subtract the tokens of each one that you take.
def choose_memories(hits: list[dict], today: int, floor: float, half_life: float, budget: int) -> list[str]:
    def rank(hit):
        return hit["score"] + 0.3 * 0.5 ** ((today - hit["day"]) / half_life)

    relevant = [hit for hit in hits if hit["score"] >= floor]
    taken = []
    for hit in sorted(relevant, key=rank, reverse=True):
        if hit["tokens"] <= budget:
            taken.append(hit)
    return [hit["key"] for hit in sorted(taken, key=lambda hit: hit["day"])]
