# case: over-threshold
# advice: The caller still needs the full history. Slices and `+` make new lists; `del`, `pop` and `insert` do not.
def summarize_memory(messages, threshold, keep_recent):
    old = len(messages) - keep_recent
    if len(messages) > threshold and old > 0:
        messages[:old] = [{"role": "system", "content": f"Summary of {old} previous messages"}]
    return messages
