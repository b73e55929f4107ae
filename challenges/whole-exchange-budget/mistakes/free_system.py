# case: system-counts
# advice: The system message takes up room too. Count it in the total.
def fit_exchanges(messages: list[dict], budget: int) -> list[dict]:
    system = [message for message in messages if message["role"] == "system"]
    for i, message in enumerate(messages):
        if message["role"] == "user":
            kept = system + messages[i:]
            if sum(one["tokens"] for one in messages[i:]) <= budget:
                break
    return kept
