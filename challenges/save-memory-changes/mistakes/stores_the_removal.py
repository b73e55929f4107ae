# case: delete
# advice: A `RemoveDoc` is an instruction, not a memory. Delete that key instead of storing it.
def save_changes(store, namespace: tuple, memories: list) -> dict:
    counts = {"inserted": 0, "updated": 0, "deleted": 0}
    for memory in memories:
        old = store.get(namespace, memory.id)
        kind = type(memory.content).__name__
        value = {"kind": kind, "content": memory.content.model_dump()}
        if old is None or old.value != value:
            store.put(namespace, memory.id, value)
            counts["updated" if old else "inserted"] += 1
    return counts
