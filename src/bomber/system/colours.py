"""Coloured text for a terminal."""

import os

import click


def paint(text: str, colour: str | None, reverse: bool = False) -> str:
    if not colour or os.environ.get("NO_COLOR"):
        return text
    return click.style(text, fg=colour, reverse=reverse or None)
