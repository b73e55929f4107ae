# case: at-threshold
# advice: Exactly `threshold` messages is not over the threshold. Check your `<` and `<=`.
def summarize_memory(messages, threshold, keep_recent):
    old = len(messages) - keep_recent
    if len(messages) < threshold or old <= 0:
        return messages
    return [{"role": "system", "content": f"Summary of {old} previous messages"}, *messages[old:]]
