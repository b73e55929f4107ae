# case: small
# advice: The user's own words are still in the checkpointer. Call `delete_thread` for each thread that is listed.
def erase_user(store, checkpointer, user_id: str) -> dict:
    prefix = ("travellers", user_id)
    receipt = {"items": 0, "threads": 0}
    while page := store.search(prefix):
        for item in page:
            if item.namespace == (*prefix, "threads"):
                receipt["threads"] += 1
            store.delete(item.namespace, item.key)
            receipt["items"] += 1
    return receipt
