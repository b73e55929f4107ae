from langgraph.store.memory import InMemoryStore

from memcourse import MemoryModel


def drive(entry, profiles, turns):
    """Play each `[user, thread, fields]`. In that turn, `learn` saves those fields for whichever user it is given."""
    model, store = MemoryModel(), InMemoryStore()
    for user_id, profile in profiles.items():
        store.put(("riders", user_id), "profile", profile)
    told, learnt, seen = {}, [], []

    def learn(user_id, messages):
        learnt.append(f"{user_id}, with {len(messages)} messages")
        if told:
            item = store.get(("riders", user_id), "profile")
            store.put(("riders", user_id), "profile", {**(item.value if item else {}), **told})

    agent = entry(model, store, learn)
    for user_id, thread, told in turns:
        learnt.clear()
        text = " ".join(f"My {field} is {value}." for field, value in told.items()) or "Hello."
        agent.invoke(
            {"messages": [{"role": "user", "content": text}]},
            {"configurable": {"thread_id": thread}},
            context={"user_id": user_id},
        )
        sent = model.last_prompt.messages
        seen.append(
            {
                "system prompt": "\n".join(message.text for message in sent if message.type == "system"),
                "other messages sent": sum(message.type != "system" for message in sent),
                "learn was called for": list(learnt),
            }
        )
    return seen
