from memcourse import MemoryModel


def drive(entry, limit, keep, threads):
    """Play one turn for each name in `threads`. A name that begins with "new:" first makes another agent."""
    model, summarizer = MemoryModel(), MemoryModel()
    agent = entry(model, summarizer, limit, keep)
    summarised = []
    for turn, thread in enumerate(threads, 1):
        if thread.startswith("new:"):
            agent = entry(model, summarizer, limit, keep)
        before = len(summarizer.prompts)
        message = {"role": "user", "content": f"Table {turn} seats six guests."}
        agent.invoke({"messages": [message]}, {"configurable": {"thread_id": thread.removeprefix("new:")}})
        if len(summarizer.prompts) > before:
            summarised.append(turn)
    return {"messages sent to model": [len(p.messages) for p in model.prompts], "turns with a summary": summarised}
