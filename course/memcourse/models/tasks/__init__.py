"""The jobs that libraries give a model besides chat: summaries, extraction, JSON and tool calls."""
