def summarize_memory(messages: list[dict], threshold: int, keep_recent: int) -> list[dict]:
    """Fold all but the last keep_recent messages into one, once there are more than threshold."""
