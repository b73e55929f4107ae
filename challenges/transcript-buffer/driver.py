import copy


def drive(entry, settings, steps):
    """Play the steps, and return the result of each load and a note of each save that was refused."""
    memory, seen = entry(**settings), []
    for action, *dicts in steps:
        if action == "load":
            seen.append(copy.deepcopy(memory.load_memory_variables({})))
        elif action == "clear":
            memory.clear()
        elif action == "use another":
            entry(ai_prefix="Other").save_context({"input": "Another customer."}, {"output": "Another reply."})
        else:
            try:
                memory.save_context(*dicts)
            except ValueError:
                seen.append("ValueError")
    return seen
