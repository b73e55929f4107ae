# case: through-text
# advice: Only a dict has `.get`. Check the type before every step of the path.
import json


def read_field(text: str, path: str) -> str | None:
    try:
        value, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except ValueError:
        return None
    for key in path.split("."):
        value = value.get(key)
    return value if isinstance(value, str) else None
