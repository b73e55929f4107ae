# case: unchanged
# advice: The manager also returns the memories that it left alone. Compare with the stored item's `.value` before you `put`.
def save_changes(store, namespace: tuple, memories: list) -> dict:
    counts = {"inserted": 0, "updated": 0, "deleted": 0}
    for memory in memories:
        old = store.get(namespace, memory.id)
        kind = type(memory.content).__name__
        if kind == "RemoveDoc":
            if old:
                store.delete(namespace, memory.id)
                counts["deleted"] += 1
            continue
        value = {"kind": kind, "content": memory.content.model_dump()}
        if old is None or old != value:
            store.put(namespace, memory.id, value)
            counts["updated" if old else "inserted"] += 1
    return counts
