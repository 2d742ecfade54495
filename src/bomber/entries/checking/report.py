"""A check's findings, for a person to read."""

import textwrap
from collections.abc import Iterator

from bomber.entries.checking.check import CheckReport
from bomber.text import printable


def report_lines(report: CheckReport) -> Iterator[str]:
    for heading, findings in ("Problem", report.problems), ("Note", report.notes):
        for finding in findings:
            yield from _paragraph(f"{heading}: {finding.what}")
            yield from (f"  | {printable(line)}" for line in finding.lines)
            yield from _paragraph(f"Fix: {finding.fix}")
            yield ""
    if not report.passed:
        yield "The bot does not pass."
    elif report.answers:
        slowest = f"the slowest in {report.longest_ms:.0f} ms"
        answers = f"{report.answers} answers, {slowest}" if report.answers > 1 else "one answer"
        yield f"The bot passes: it gave {answers}."
    else:
        yield "The bot passes, though it was never asked for a move."


def _paragraph(text: str) -> list[str]:
    return textwrap.wrap(printable(text), 100, subsequent_indent="  ", break_on_hyphens=False)
