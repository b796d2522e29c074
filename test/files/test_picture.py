from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from languagerefer_ros import Pose2D, Scene, SceneObject
from languagerefer_ros.files.picture import Mark, Panel, draw, legend_entries
from languagerefer_ros.files.picture_labels import Labels
from languagerefer_ros.grounding.answer import Answer, Candidate, Status
from languagerefer_ros.pipeline.result import Result, panel_of
from languagerefer_ros.scene.places import Room, Spot


def box(name, x, y, side=0.3, z=0.5, **fields):
    return SceneObject(f"{name} {x} {y}", (x, y, z), (side, side, 0.2), label=name, **fields)


class Drawing:
    def __init__(self, panel):
        self.canvas = FigureCanvasAgg(Figure(figsize=(6, 6)))
        self.axes = self.canvas.figure.add_subplot()
        self.marks = draw(self.axes, panel)
        self.canvas.draw()
        (labels,) = self.axes.findobj(Labels)
        self.texts = labels.shown

    def place_of(self, words):
        (text,) = (text for text in self.texts if text.get_text() == words)
        return self.axes.transData.inverted().transform(text.get_position())

    def color_at(self, x, y):
        column, row = self.axes.transData.transform((x, y)).astype(int)
        return np.asarray(self.canvas.buffer_rgba())[::-1][row, column, :3].astype(int)


def test_every_name_in_a_cluster_is_shown_and_none_overprints():
    places = np.random.default_rng(0).normal(0, 0.25, (20, 2))
    objects = [box("carpet", 0, 0, 5), *(box("coffee mug", x, y) for x, y in places)]
    drawing = Drawing(Panel(Scene(objects), ""))
    extents = [text.get_window_extent() for text in drawing.texts]
    assert len(extents) == len(objects)
    assert not any(first.overlaps(second) for first, second in combinations(extents, 2))


def test_a_large_box_does_not_hide_a_small_one_beneath_it():
    objects = [box("bag", 1, 1, 1, color=(255, 0, 0)), box("bed", 0, 0, 4, 2, color=(0, 0, 255))]
    red, _, blue = Drawing(Panel(Scene(objects), "")).color_at(1.3, 1.3)
    assert red > blue + 30


def test_numbers_follow_the_questions_options_and_the_errands_stops():
    chairs = [box("chair", x, 0) for x in (0, 3, 6)]
    candidates = tuple(Candidate(chair, 0.3) for chair in chairs)
    answer = Answer(Status.AMBIGUOUS, "Which?", candidates, offered=(chairs[2], chairs[0]))
    result = Result("the chair", Scene(chairs), answer, goals=(Pose2D(1, 3), Pose2D(5, 3)))
    drawing = Drawing(panel_of(result))
    places = [drawing.place_of(text) for text in ("1", "2", "goal 1", "goal 2")]
    assert np.array(places) == pytest.approx(np.array([(6, 0), (0, 0), (1, 3), (5, 3)]), abs=0.9)
    assert "3" not in [text.get_text() for text in drawing.texts]


def test_the_legend_has_the_marks_that_are_drawn_and_no_others():
    chair = box("chair", 1, 1, front_yaw=0.0)
    scene = Scene(
        [chair, box("wall", 4, 4)],
        robot=Pose2D(2, 2),
        speaker=Pose2D(3, 1),
        rooms=[Room("kitchen", (2, 3, 0), ((0, 0), (4, 0), (4, 4))), Room("hall", (3, 3, 0))],
        spots=[Spot("charger", Pose2D(1, 3))],
    )
    full = Drawing(Panel(scene, "", chair, viewpoint=0.0, goals=[Pose2D(2, 1)], expected=(1, 1)))
    assert full.marks == set(Mark) - {Mark.CANDIDATE}
    assert {text.get_text() for text in full.texts} == {"chair", "kitchen", "hall", "charger"}
    bare = Drawing(Panel(Scene([chair]), "", candidates=[chair]))
    names = [entry.get_label() for entry in legend_entries(bare.marks)]
    assert names == ["object", "its front", "candidate"]


def test_an_empty_scene_is_drawn():
    assert Drawing(Panel(Scene([]), "")).marks == set()
