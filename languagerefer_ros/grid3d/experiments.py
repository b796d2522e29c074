"""The paper's four experiments, for FiLM and MAC, with their plots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from languagerefer_ros.grid3d.baselines import History, Setting, short_name, train_baseline
from languagerefer_ros.grid3d.data_set import DataSet
from languagerefer_ros.language.questions import Task

TASKS, TRIPLE = tuple(task.value for task in Task), Task.TRIPLE.value
ALONE, ALL, THREE = "triple alone", "all tasks", "orientation, relation, triple"
TASK_SETS = {
    ALONE: (TRIPLE,),
    ALL: (),
    **{
        f"without {short_name(left_out)}": tuple(task for task in TASKS if task != left_out)
        for left_out in TASKS
        if left_out != TRIPLE
    },
    THREE: (Task.ORIENTATION.value, Task.RELATION.value, TRIPLE),
}
NAMES = {"film": "FiLM", "mac": "MAC"}

Runs = Mapping[str, Sequence[History]]  # by task set, one for each seed


def experiments(data: DataSet, setting: Setting, seeds: int, output: Path, device: str) -> str:
    """A table of triple classification on the test questions."""
    results = {
        model: {
            name: [
                train_baseline(
                    data, replace(setting, model=model, tasks=tasks, seed=seed), output, device
                )
                for seed in range(setting.seed, setting.seed + seeds)
            ]
            for name, tasks in TASK_SETS.items()
        }
        for model in NAMES
    }
    figure = Figure(figsize=(18, 8.5), layout="constrained")
    for (model, runs), row in zip(results.items(), figure.subplots(2, 4), strict=True):
        _plot(NAMES[model], runs, row)
    figure.savefig(output / "experiments.png", dpi=80)
    lines = [
        f"{'triple classification, test':<32}" + "".join(f"{name:>14}" for name in NAMES.values())
    ]
    for name in TASK_SETS:
        scores = ([run.test[TRIPLE] for run in runs[name]] for runs in results.values())
        lines.append(
            f"{name:<32}" + "".join(f"{np.mean(s):8.1f} ±{np.std(s):4.1f}" for s in scores)
        )
    return "\n".join(lines)


def _plot(model: str, runs: Runs, row: Sequence[Axes]) -> None:
    alone, together, each_task, left_out = row
    for split in ("train", "val"):
        _curve(alone, runs[ALONE], split, TRIPLE, split)
        _curve(together, runs[ALL], split, TRIPLE, split)
    for task in TASKS:
        _curve(each_task, runs[ALL], "val", task, short_name(task))
    for name in TASK_SETS:
        if name != ALONE:
            _curve(left_out, runs[name], "val", TRIPLE, name)
    titles = (
        "triples, trained alone",
        "triples, with all tasks",
        "each task",
        "triples, tasks left out",
    )
    for axes, title in zip(row, titles, strict=True):
        axes.set(title=f"{model}: {title}", xlabel="epoch", ylabel="accuracy, %", ylim=(0, 100))
        axes.locator_params("x", integer=True)
        axes.legend(fontsize=8)


def _curve(axes: Axes, runs: Sequence[History], split: str, task: str, label: str) -> None:
    values = np.array([[epoch.get(task, np.nan) for epoch in getattr(run, split)] for run in runs])
    epochs, mean, spread = np.arange(1, values.shape[1] + 1), values.mean(0), values.std(0)
    axes.plot(epochs, mean, marker=".", label=label)
    axes.fill_between(epochs, mean - spread, mean + spread, alpha=0.2)
