# case: copies
# advice: A new list still holds the archive's own dicts. Copy each message too.
import json


class ChatArchive:
    def __init__(self, saved: str | None = None):
        self.users = {}
        if saved is not None:
            data = json.loads(saved)
            if data["version"] != 1:
                raise ValueError("This archive has a version that this program cannot read.")
            self.users = data["users"]

    def add(self, user: str, chat: str, role: str, content: str) -> None:
        self.users.setdefault(user, {}).setdefault(chat, []).append({"role": role, "content": content})

    def history(self, user: str, chat: str) -> list[dict]:
        return list(self.users.get(user, {}).get(chat, []))

    def dump(self) -> str:
        return json.dumps({"version": 1, "users": self.users})
