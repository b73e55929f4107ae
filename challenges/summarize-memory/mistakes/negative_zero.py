# case: keep-none
# advice: messages[-0:] is the whole list, not an empty one.
def summarize_memory(messages, threshold, keep_recent):
    if len(messages) <= threshold or keep_recent >= len(messages):
        return messages
    summary = {"role": "system", "content": f"Summary of {len(messages[:-keep_recent])} previous messages"}
    return [summary, *messages[-keep_recent:]]
