import copy
import json


def drive(entry, steps):
    archive, seen = entry(), []
    for action, *args in steps:
        if action == "add":
            archive.add(*args)
        elif action == "history":
            seen.append(copy.deepcopy(archive.history(*args)))
        elif action == "restart":
            archive = entry(archive.dump())
        elif action == "new":
            archive = entry()
        elif action == "scribble":
            history = archive.history(*args)
            history[0]["content"] = "changed"
            history.append({"role": "user", "content": "added"})
        elif action == "version":
            seen.append(json.loads(archive.dump()).get("version"))
        elif action == "load-as":
            text = json.dumps({**json.loads(archive.dump()), "version": args[0]})
            try:
                entry(text)
                seen.append("loaded")
            except ValueError:
                seen.append("refused")
    return seen
