# case: nothing-old
# advice: When `keep_recent` covers every message there is nothing to fold, so add no summary.
def summarize_memory(messages, threshold, keep_recent):
    if len(messages) <= threshold:
        return messages
    old = max(len(messages) - keep_recent, 0)
    return [{"role": "system", "content": f"Summary of {old} previous messages"}, *messages[old:]]
