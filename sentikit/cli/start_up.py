"""Shorten the start of the commands that need scikit-learn."""

import sys
from importlib import import_module


def import_scikit_learn() -> None:
    """Import scikit-learn without pandas, which no command needs. It saves a third of a second."""
    if "pandas" in sys.modules:
        return
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        import_module("sklearn")
    finally:
        del sys.modules["pandas"]
