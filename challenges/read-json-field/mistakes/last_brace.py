# case: later-braces
# advice: Cutting at the last `}` takes in whatever follows the object. `raw_decode` finds the object's own end.
import json


def read_field(text: str, path: str) -> str | None:
    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except ValueError:
        return None
    for key in path.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value if isinstance(value, str) else None
