"""Rewriting a file that people edit, with their comments and their layout left in place.

Such a file is a mapping in which one key holds a long list. It is cut into passages, one for each
key and each entry of the list, and only a passage whose value has changed is written anew. That
takes milliseconds where a round-trip YAML library takes a minute, and a comment outlives its entry.
"""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

_OPENING = (
    yaml.BlockMappingStartToken,
    yaml.BlockSequenceStartToken,
    yaml.FlowMappingStartToken,
    yaml.FlowSequenceStartToken,
)
_CLOSING = (yaml.BlockEndToken, yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken)
_FRAMING = (yaml.DirectiveToken, yaml.DocumentStartToken, yaml.DocumentEndToken)
_COMMENT = re.compile("#.*")
_KEY = re.compile(r"[\s-]*(\w+)\s*:")
_NO_WRAPPING = 1_000_000  # columns


@dataclass(frozen=True)
class Passage:
    """One key of the file, or one entry of its list."""

    value: Any
    above: str = ""  # the comments and blank lines before it
    text: str = ""  # as it stands in the file; empty where it must be written anew
    comments: tuple[tuple[str, str], ...] = ()  # those within it, each after the key of its line

    def holding(self, value: Any) -> Passage:
        return self if value == self.value else replace(self, value=value, text="")

    def removed(self) -> Passage:
        """What stays of it: its comments."""
        return Passage(None, self.above + _lines(comment for _, comment in self.comments))

    def written(self, data: Any, indent: str = "", *, flow: bool | None = None) -> Passage:
        """With a text, which is `data` as YAML unless it has one already."""
        if self.text or self.value is None:
            return self
        lines = textwrap.indent(_dumped(data, flow), indent).removesuffix("\n").split("\n")
        rows = {_key_of(line): row for row, line in enumerate(lines)}
        above, placed = self.above, []
        for key, comment in self.comments:
            if key and key in rows:
                lines[rows.pop(key)] += f"  {comment}"
                placed.append((key, comment))
            else:
                above += f"{comment}\n"
        return Passage(self.value, above, _lines(lines), tuple(placed))


@dataclass(frozen=True)
class Outline:
    list_key: str
    keys: Mapping[str, Passage] = field(default_factory=dict)  # in lower case
    entries: Sequence[Passage] = ()
    indent: str = ""  # of the list's dashes
    tail: str = ""

    @classmethod
    def of(cls, document: Mapping[str, Any], list_key: str, text: str = "") -> Outline:
        """`text` is the YAML that `document` was read from. JSON has no layout to keep."""
        values = {str(key).strip().lower(): value for key, value in document.items()}
        entries = [Passage(entry) for entry in values.get(list_key) or ()]
        keys = {key: Passage(value) for key, value in values.items()}
        spans, comments, self_contained = _scan(text, list_key)
        if not spans:  # it is empty, or one mapping in braces
            first = next(iter(keys), "version")
            keys[first] = Passage(values.get(first), _lines(c for _, c in comments))
            return cls(list_key, keys, entries)
        position, indent, listed = 0, "", list[Passage]()
        comments.reverse()
        for span in spans:
            start, end = text.rfind("\n", 0, span.start) + 1, text.index("\n", span.end - 1) + 1
            within = []
            while comments and comments[-1][0] < end:
                index, comment = comments.pop()
                if index >= start:
                    within.append((_key_of(text[text.rfind("\n", 0, index) + 1 : index]), comment))
            passage = Passage(
                None, text[position:start], text[start:end] if self_contained else "", tuple(within)
            )
            position = end
            if span.key is None:
                indent = text[start : span.start]
                listed.append(replace(passage, value=entries[len(listed)].value))
            else:
                keys[span.key] = replace(passage, value=values.get(span.key))
        return cls(list_key, keys, listed or entries, indent, text[position:])

    def holding(self, values: Mapping[str, Any], entries: Iterable[Passage]) -> Outline:
        """With these entries, and these values for the other keys. None takes a key out."""
        keys = dict(self.keys)
        for key, value in values.items():
            if value is not None:
                passage = keys.get(key, Passage(None)).holding(value)
                keys[key] = passage.written({key: value}, flow=None if _nests(value) else False)
            elif key in keys:
                keys[key] = keys[key].removed()
        listed = [e.written([e.value], self.indent) for e in entries if e != Passage(None)]
        heading = replace(keys.get(self.list_key, Passage(None)), value=[], text="")
        heading = heading.written({self.list_key: []})
        if any(entry.value is not None for entry in listed):
            heading = replace(heading, text=heading.text.replace(" []", "", 1))
        keys[self.list_key] = heading
        return replace(self, keys=keys, entries=listed)

    def as_yaml(self) -> str:
        passages = []
        for key, passage in self.keys.items():
            passages += [passage, *self.entries] if key == self.list_key else [passage]
        return "".join(passage.above + passage.text for passage in passages) + self.tail

    def as_json(self) -> str:
        document = {key: p.value for key, p in self.keys.items() if p.value is not None}
        document[self.list_key] = [e.value for e in self.entries if e.value is not None]
        return json.dumps(document, indent=1, ensure_ascii=False)


@dataclass
class _Span:
    """From the first token of a passage to the end of its last, in characters."""

    start: int
    end: int
    key: str | None = None  # None for an entry of the list


def _scan(text: str, list_key: str) -> tuple[list[_Span], list[tuple[int, str]], bool]:
    """The passages, the comments, and whether a passage's text can stand among new ones."""
    spans: list[_Span] = []
    comments: list[tuple[int, str]] = []
    position, depth, in_braces, self_contained = 0, 0, False, True
    previous = None
    for token in yaml.scan(text, yaml.CSafeLoader):
        assert token.start_mark and token.end_mark
        start, end = token.start_mark.index, token.end_mark.index
        if start > position + 1:  # between two tokens there are only spaces and comments
            comments += [(m.start(), m.group()) for m in _COMMENT.finditer(text, position, start)]
        position = max(position, end)
        if depth == 0 and isinstance(token, yaml.FlowMappingStartToken):
            in_braces = True
        elif depth == 1 and isinstance(previous, yaml.KeyToken) and hasattr(token, "value"):
            spans.append(_Span(start, end, str(token.value).strip().lower()))
            self_contained &= token.start_mark.column == 0
        elif depth <= 2 and isinstance(token, yaml.BlockEntryToken):
            if spans and spans[-1].key in (list_key, None):  # another key's list is one passage
                spans.append(_Span(start, end))
        elif isinstance(token, yaml.AnchorToken):
            self_contained = False
        if isinstance(token, _OPENING):
            depth += 1
        elif isinstance(token, _CLOSING):
            depth -= 1
        if spans and end > start and not isinstance(token, _FRAMING):
            spans[-1].end = end
        previous = token
    return [] if in_braces else spans, comments, self_contained


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _dumped(data: Any, flow: bool | None) -> str:
    return yaml.dump(
        data,
        Dumper=_Dumper,
        sort_keys=False,
        default_flow_style=flow,
        allow_unicode=True,
        width=_NO_WRAPPING,
    )


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)


def _key_of(line: str) -> str:
    return found[1].lower() if (found := _KEY.match(line)) else ""


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
