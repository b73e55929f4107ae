# case: small
# advice: `search` takes a prefix, but `delete` needs the exact namespace. Use each item's own `.namespace`.
def erase_user(store, checkpointer, user_id: str) -> dict:
    prefix = ("travellers", user_id)
    receipt = {"items": 0, "threads": 0}
    while page := store.search(prefix):
        for item in page:
            # The thread goes first: if that fails, its listing is still there for another try.
            if item.namespace == (*prefix, "threads"):
                checkpointer.delete_thread(item.key)
                receipt["threads"] += 1
            store.delete(("travellers", user_id), item.key)
            receipt["items"] += 1
    return receipt
