"""A turn-by-turn record of a memory at work, shown as a chat in JupyterLab and as plain HTML anywhere else."""

from memcourse.inspector.inspection import Inspection, inspect_memory
from memcourse.inspector.record import Message, ModelCall, Stored, Triple, Turn

__all__ = ["Inspection", "Message", "ModelCall", "Stored", "Triple", "Turn", "inspect_memory"]
