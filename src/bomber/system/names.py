"""Finds what is named as text, so that it is imported only when it is used."""

from importlib import import_module
from typing import Any


def resolve_name(name: str) -> Any:
    """Of `MODULE:NAME`. pkgutil's function would add milliseconds to each start."""
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)
