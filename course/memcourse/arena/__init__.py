"""Compares memories on long generated conversations.

Names load on first use: `conversations`, `scoring` and `challenge` must import without LangChain.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memcourse.arena.results import ArenaResult, Standing
    from memcourse.arena.running import run_arena
    from memcourse.arena.strategies import standard_strategies

__all__ = ["ArenaResult", "Standing", "run_arena", "standard_strategies"]
_HOMES = {"ArenaResult": "results", "Standing": "results", "run_arena": "running", "standard_strategies": "strategies"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
