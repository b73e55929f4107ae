# case: chatter
# advice: `json.loads` wants the whole text to be JSON. Start at the first `{`, and use `raw_decode`.
import json


def read_field(text: str, path: str) -> str | None:
    try:
        value = json.loads(text)
    except ValueError:
        return None
    for key in path.split("."):
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value if isinstance(value, str) else None
