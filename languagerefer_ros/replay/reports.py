"""A checked replay as JUnit XML, and as one HTML file."""

import base64
import re
import tempfile
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import Path
from xml.etree import ElementTree

from languagerefer_ros.files.atomic import write_atomically
from languagerefer_ros.files.picture import save_picture
from languagerefer_ros.grounding.answer import Answer, Candidate
from languagerefer_ros.pipeline.result import MIN_DRAWN_PROBABILITY, panel_of
from languagerefer_ros.replay.checking import Check, Tally
from languagerefer_ros.replay.expectations import RIGHT, WRONG
from languagerefer_ros.scene.objects import SceneObject
from languagerefer_ros.vision.album import Album

MOST_PORTRAITS = 6  # for one command
Portrait = Callable[[SceneObject], bytes | None]

_STYLE = """
body { font: 16px/1.4 system-ui, sans-serif; margin: 2em; color: #222; background: #fff }
main { display: grid; gap: 1.2em; grid-template-columns: repeat(auto-fill, minmax(20em, 1fr)) }
section { border-top: 6px solid var(--mark); overflow-wrap: anywhere }
h2 { font-size: 1em } b { color: var(--mark) } img { width: 100% }
div { display: grid; gap: 0.4em; grid-template-columns: repeat(3, 1fr) }
figure { margin: 0; font-size: 0.8em }
.right { --mark: #12753a } .asked { --mark: #9a5f00 } .wrong { --mark: #c0262d }
"""


def _printable(text: str) -> str:
    """XML can hold no control character, even escaped."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def write_junit(path: Path, name: str, tally: Tally) -> None:
    """A miss within the limits is skipped, so that the file agrees with the exit code."""
    suite = ElementTree.Element("testsuite", name=_printable(name), tests=str(len(tally.checks)))
    for number, check in enumerate(tally.checks, 1):
        title = _printable(f"{number}: {check.expectation.text}")
        case = ElementTree.SubElement(suite, "testcase", classname=_printable(name), name=title)
        too_few = tally.counts[RIGHT] < tally.min_correct
        too_wrong = check.verdict == WRONG and tally.counts[WRONG] > tally.max_wrong
        if check.verdict != RIGHT:
            message = _printable(f"{check.verdict}: {check.reason}")
            ElementTree.SubElement(
                case, "failure" if too_few or too_wrong else "skipped", message=message
            )
    for count, tag in (("failures", "failure"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"*/{tag}"))))
    write_atomically(path, ElementTree.tostring(suite, "utf-8", xml_declaration=True))


def write_html(path: Path, name: str, tally: Tally, album: Album) -> None:
    portrait = cache(album.portrait)
    sections = "".join(_section(check, portrait) for check in tally.checks)
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(name)}</title><style>{_STYLE}</style>"
        f"<h1>{escape(name)}</h1><p>{escape(tally.summary)}</p>"
        f"<main>{sections}</main></html>"
    )
    write_atomically(path, _printable(page).encode())


def _section(check: Check, portrait: Portrait) -> str:
    answer, centre = check.result.answer, check.expectation.center
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "picture.png")
        save_picture(picture, [panel_of(check.result, titled=False, expected=centre)], side=5.6)
        data = base64.b64encode(picture.read_bytes()).decode()
    said = f"{answer.status}, {answer.confidence:.0%}: {answer.message} {check.result.no_goal}"
    return (
        f'<section class="{check.verdict}"><h2>{escape(check.expectation.text)}</h2>'
        f"<p><b>{check.verdict}</b> {escape(check.reason)}<br>{escape(said)}</p>"
        f'<img alt="The scene from above" src="data:image/png;base64,{data}">'
        f"<div>{''.join(_figure(c, portrait) for c in _shown(answer))}</div></section>"
    )


def _shown(answer: Answer) -> list[Candidate]:
    likely = [c for c in answer.candidates if c.probability > MIN_DRAWN_PROBABILITY]
    return likely[:MOST_PORTRAITS]


def _figure(candidate: Candidate, portrait: Portrait) -> str:
    """The camera's picture of it; nothing if there is none."""
    if (jpeg := portrait(candidate.object)) is None:
        return ""
    caption = escape(f"{candidate.object.name}, {candidate.probability:.0%}")
    return (
        f'<figure><img alt="{caption}" src="data:image/jpeg;base64,'
        f'{base64.b64encode(jpeg).decode()}"><figcaption>{caption}</figcaption></figure>'
    )
