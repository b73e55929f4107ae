from collections import Counter

from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore


class WatchfulStore(InMemoryStore):
    """Ends a loop that deletes in the wrong place, which would otherwise run until the time limit."""

    def __init__(self):
        super().__init__()
        self.misses = Counter()

    def delete(self, namespace, key):
        if self.get(namespace, key) is None:
            self.misses[tuple(namespace), key] += 1
            if self.misses[tuple(namespace), key] > 100:
                raise RuntimeError(f"Your loop keeps deleting an item that is not there: {key!r} in {namespace}")
        super().delete(namespace, key)


def drive(entry, layout, user_id):
    """`layout` gives each namespace its keys, or a number of items."""
    store, checkpointer = WatchfulStore(), InMemorySaver()
    for path, keys in layout.items():
        namespace = tuple(path.split("/"))
        for key in keys if isinstance(keys, list) else [f"item-{number}" for number in range(keys)]:
            store.put(namespace, key, {"content": "Something private."})
            if namespace[2:] == ("threads",):
                checkpointer.put({"configurable": {"thread_id": key, "checkpoint_ns": ""}}, empty_checkpoint(), {}, {})
    receipt = entry(store, checkpointer, user_id)
    return {
        "items left": dict(Counter("/".join(item.namespace) for item in store.search((), limit=10_000))),
        "threads left": sorted({saved.config["configurable"]["thread_id"] for saved in checkpointer.list(None)}),
        "returned": receipt,
    }
