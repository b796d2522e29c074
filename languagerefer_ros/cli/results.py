"""How an answer and its goal are printed."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from languagerefer_ros.pipeline.result import Result


def show(result: Result, as_json: bool) -> None:
    print(_json(result) if as_json else _text(result), flush=True)


def _json(result: Result) -> str:
    answer = result.answer
    best = answer.candidates[0].object if answer.candidates else None
    return json.dumps(
        {
            "text": result.text,
            "status": answer.status.value,
            "confidence": answer.confidence,
            "center": best and best.center,
            "goal": result.goal and asdict(result.goal),
            "id": best and best.id,
            "label": best and best.label,
            "viewpoint": best and answer.viewpoint.yaw,
            "message": f"{answer.message} {result.no_goal}".strip(),
        }
    )


def _text(result: Result) -> str:
    answer, goal = result.answer, result.goal
    lines = [json.dumps(result.text, ensure_ascii=False), f"{answer.status}: {answer.message}"]
    if answer.candidates:
        ranked = (
            f"{c.object.name} {c.object.id} ({c.probability:.0%})" for c in answer.candidates[:4]
        )
        facing = math.degrees(answer.viewpoint.yaw)
        lines.append(f"candidates: {', '.join(ranked)}; viewpoint {facing:.0f} deg")
    if goal:
        lines.append(f"goal: x {goal.x:.2f}, y {goal.y:.2f}, yaw {math.degrees(goal.yaw):.0f} deg")
    elif result.no_goal:
        lines.append(f"no goal: {result.no_goal}")
    return "\n  ".join(lines)


def save_results(path: Path, results: Sequence[Result]) -> None:
    from languagerefer_ros.scene.picture import Panel, save_picture  # matplotlib is slow to import

    panels = [
        Panel(
            result.scene,
            f'"{result.text}"\n{result.answer.status}, {result.answer.confidence:.0%}',
            result.answer.target,
            [
                candidate.object
                for candidate in result.answer.candidates
                if candidate.probability > 0.05
            ],
            result.answer.viewpoint.yaw if result.answer.target else None,
            result.goal,
        )
        for result in results
    ]
    save_picture(path, panels)
