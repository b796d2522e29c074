"""How an answer and its goal are printed."""

import json
import math
import sys
from dataclasses import asdict

from languagerefer_ros.pipeline.result import Result


def show(result: Result, as_json: bool, verdict: str = "", reason: str = "") -> None:
    if as_json:
        print(
            json.dumps(_json(result) | ({"verdict": verdict, "reason": reason} if verdict else {}))
        )
    else:
        print(_text(result) + f"\n  {verdict.upper()} {reason}".rstrip())
    sys.stdout.flush()


def _json(result: Result) -> dict[str, object]:
    answer = result.answer
    best = answer.candidates[0].object if answer.candidates else None
    return {
        "text": result.text,
        "status": answer.status.value,
        "confidence": answer.confidence,
        "center": result.center,
        "goal": result.goal and asdict(result.goal),
        "goals": [asdict(goal) for goal in result.goals],
        "id": best and best.id,
        "label": best and best.label,
        "viewpoint": best and answer.viewpoint.yaw,
        "message": f"{answer.message} {result.no_goal or result.remark}".strip(),
    }


def _text(result: Result) -> str:
    answer = result.answer
    lines = [json.dumps(result.text, ensure_ascii=False), f"{answer.status}: {answer.message}"]
    if answer.candidates:
        ranked = (
            f"{c.object.name} {c.object.id} ({c.probability:.0%})" for c in answer.candidates[:4]
        )
        facing = math.degrees(answer.viewpoint.yaw)
        lines.append(f"candidates: {', '.join(ranked)}; viewpoint {facing:.0f} deg")
    for goal in result.goals:
        lines.append(f"goal: x {goal.x:.2f}, y {goal.y:.2f}, yaw {math.degrees(goal.yaw):.0f} deg")
    if result.remark:
        lines.append(result.remark)
    if result.no_goal:
        lines.append(f"no goal: {result.no_goal}")
    return "\n  ".join(lines)
