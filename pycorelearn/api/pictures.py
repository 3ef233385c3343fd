"""The way from a result to its picture. Drawing code, and matplotlib with it, is loaded only when it is used."""

import importlib
from types import ModuleType

__all__: list[str] = []


def drawing(module: str) -> ModuleType:
    """A module of `pycorelearn.plots`."""
    return importlib.import_module(f"pycorelearn.plots.{module}")
