# case: unlucky
# advice: The floor applies to a strategy's worst run. A good mean can hide a bad conversation.
from statistics import mean


def worth_considering(runs: list[dict], floor: int) -> list[str]:
    scores = {}
    for name in {run["strategy"] for run in runs}:
        own = [run for run in runs if run["strategy"] == name]
        if mean(run["recall"] for run in own) >= floor:
            scores[name] = mean(run["tokens"] for run in own), mean(run["recall"] for run in own)

    def beaten(name: str) -> bool:
        cost, recall = scores[name]
        return any(c <= cost and r >= recall for c, r in scores.values() if (c, r) != (cost, recall))

    return sorted((name for name in scores if not beaten(name)), key=lambda name: (scores[name], name))
