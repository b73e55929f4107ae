def summarize_memory(messages: list[dict], threshold: int, keep_recent: int) -> list[dict]:
    """Fold all but the last keep_recent messages into one, once there are more than threshold."""
    old = len(messages) - keep_recent
    if len(messages) <= threshold or old <= 0:
        return messages
    summary = {"role": "system", "content": f"Summary of {old} previous messages"}
    return [summary, *messages[old:]]
