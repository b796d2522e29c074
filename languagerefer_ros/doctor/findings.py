"""What `languagerefer doctor` finds."""

from typing import NamedTuple


class Finding(NamedTuple):
    level: str
    subject: str
    state: str
    advice: str = ""


def fine(subject: str, state: str) -> Finding:
    return Finding("ok", subject, state)


def remark(subject: str, state: str, advice: str) -> Finding:
    return Finding("note", subject, state, advice)


def fault(subject: str, state: str, advice: str) -> Finding:
    return Finding("FAULT", subject, state, advice)
