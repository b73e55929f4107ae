def fit_exchanges(messages: list[dict], budget: int) -> list[dict]:
    system = [message for message in messages if message["role"] == "system"]
    for i, message in enumerate(messages):
        if message["role"] == "user":
            kept = system + messages[i:]
            if sum(one["tokens"] for one in kept) <= budget:
                break
    return kept
