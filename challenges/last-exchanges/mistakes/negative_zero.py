# case: zero
# advice: `-0` is 0, so a slice from `-k` takes everything when `k` is 0. Handle that case first.
def last_exchanges(messages: list[dict], k: int) -> list[dict]:
    system = [message for message in messages if message["role"] == "system"]
    starts = [i for i, message in enumerate(messages) if message["role"] == "user"]
    if not starts:
        return system
    return system + messages[starts[-k:][0] :]
