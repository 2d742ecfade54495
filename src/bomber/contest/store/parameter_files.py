"""How each tuned parameter has moved, as a table and as a picture."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from bomber.contest.plan import Parameter
from bomber.contest.stats.spsa import Step, shown
from bomber.contest.store.database import explaining_files
from bomber.contest.store.export import as_csv

TABLE, PICTURE = "parameters.csv", "parameters.svg"

_WIDTH, _HEIGHT, _LEFT, _ABOVE, _BELOW = 560, 110, 80, 34, 26  # of each plot, and its margins
_STYLE = (
    "text{font:13px sans-serif;fill:#222}.end{text-anchor:end}.name{font-weight:bold}"
    "rect{fill:#fff}.frame{stroke:#bbb}polyline{fill:none}"
    ".present{stroke:#9bc0e0}.tuned{stroke:#0b5394;stroke-width:2}"
)


def write_parameters(out: Path, parameters: Sequence[Parameter], history: Sequence[Step]) -> None:
    table: list[list[object]] = [["games", "parameter", "present", "tuned"]]
    table += [
        [step.games, name, step.present[name], value]
        for step in history
        for name, value in step.tuned.items()
    ]
    with explaining_files(out / TABLE):
        (out / TABLE).write_bytes(as_csv(table))
        (out / PICTURE).write_text(_picture(parameters, history), "utf-8")


def _picture(parameters: Sequence[Parameter], history: Sequence[Step]) -> str:
    each = _ABOVE + _HEIGHT + _BELOW
    size = f'width="{_LEFT + _WIDTH + 20}" height="{each * len(parameters)}"'
    plots = "\n".join(
        f'<g transform="translate({_LEFT} {place * each + _ABOVE})">{_plot(parameter, history)}</g>'
        for place, parameter in enumerate(parameters)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        f"<style>{_STYLE}</style><rect {size}/>\n{plots}\n</svg>\n"
    )


def _plot(parameter: Parameter, history: Sequence[Step]) -> str:
    name, low, high, last = parameter.name, parameter.low, parameter.high, history[-1]

    def line(kind: str, values: list[float]) -> str:
        xs = (_WIDTH * step.games / (last.games or 1) for step in history)
        ys = (_HEIGHT * (high - value) / (high - low) for value in values)
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
        return f'<polyline class="{kind}" points="{points}"/>'

    return (
        f'<text class="name" y="-10">{escape(name)} = {shown(parameter, last.tuned[name])}</text>'
        f'<rect class="frame" width="{_WIDTH}" height="{_HEIGHT}"/>'
        f'<text class="end" x="-6" y="10">{shown(parameter, high)}</text>'
        f'<text class="end" x="-6" y="{_HEIGHT}">{shown(parameter, low)}</text>'
        f'<text class="end" x="{_WIDTH}" y="{_HEIGHT + 16}">{last.games:,} games</text>'
        f'<text y="{_HEIGHT + 16}">dark: the result so far; pale: the present value</text>'
        + line("present", [step.present[name] for step in history])
        + line("tuned", [step.tuned[name] for step in history])
    )
