"""Shorten the start of the commands that need scikit-learn."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


def import_scikit_learn() -> None:
    """Import scikit-learn without pandas and scipy.stats, which halves the time that it takes."""
    if {"pandas", "scipy.stats"} & sys.modules.keys():
        return
    sys.modules["pandas"] = None  # type: ignore[assignment]
    sys.modules["scipy.stats"] = stats = _DeferredModule("scipy.stats")
    vars(stats)["rankdata"] = lambda *args, **kwargs: stats.load().rankdata(*args, **kwargs)
    try:
        import_module("sklearn.model_selection")
    finally:
        del sys.modules["pandas"]
        stats.withdraw()


class _DeferredModule(ModuleType):
    """Stands in for a module, which is imported when something in it is used."""

    def withdraw(self) -> None:
        """Let later imports find the real module."""
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]

    def load(self) -> ModuleType:
        """Return the real module."""
        self.withdraw()
        return import_module(self.__name__)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # The import system asks for __path__ and the like.
            raise AttributeError(name)
        return getattr(self.load(), name)
