def last_exchanges(messages: list[dict], k: int) -> list[dict]:
    system = [message for message in messages if message["role"] == "system"]
    starts = [i for i, message in enumerate(messages) if message["role"] == "user"]
    if k == 0 or not starts:
        return system
    return system + messages[starts[-k:][0] :]
