# case: tool
# advice: An exchange that uses a tool has more than two messages. Count `user` messages instead of taking `2 * k`.
def last_exchanges(messages: list[dict], k: int) -> list[dict]:
    system = [message for message in messages if message["role"] == "system"]
    starts = [i for i, message in enumerate(messages) if message["role"] == "user"]
    if k == 0 or not starts:
        return system
    return system + messages[len(system) :][-2 * k :]
