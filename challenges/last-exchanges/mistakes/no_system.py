# case: system
# advice: The instructions must survive the cut. Put the system message back in front.
def last_exchanges(messages: list[dict], k: int) -> list[dict]:
    system = [message for message in messages if message["role"] == "system"]
    starts = [i for i, message in enumerate(messages) if message["role"] == "user"]
    if k == 0 or not starts:
        return system
    return messages[starts[-k:][0] :]
