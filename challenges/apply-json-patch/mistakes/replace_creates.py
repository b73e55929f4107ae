# case: missing-key
# advice: Assigning to a dictionary creates the key. `replace` must first check that it is there, or a misspelt path adds a stray field.
from copy import deepcopy


def apply_patch(record: dict, patches: list[dict]) -> dict | None:
    result = deepcopy(record)
    try:
        for patch in deepcopy(patches):
            edit(result, patch)
    except LookupError:
        return None
    return result


def edit(target, patch: dict) -> None:
    *steps, last = patch["path"].split("/")[1:]
    for step in steps:
        target = target[int(step) if isinstance(target, list) else step]
    if isinstance(target, list):
        last = len(target) if last == "-" else int(last)

    if patch["op"] == "remove":
        del target[last]
    elif patch["op"] == "replace":
        target[last] = patch["value"]
    elif isinstance(target, list):
        if last > len(target):
            raise IndexError(last)
        target.insert(last, patch["value"])
    else:
        target[last] = patch["value"]
