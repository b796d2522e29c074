from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from languagerefer_ros.nodes.driving import controller
from languagerefer_ros.nodes.driving.controller import LATEST_PATH, ControllerStop


class World:
    """A clock, and a controller that notes when it is asked to cancel."""

    def __init__(self):
        self.now, self.asked, self.wakes = 0.0, [], 0.0
        self.stop = ControllerStop(self)

    def cancel(self, action):
        self.asked.append(self.now)
        answer = Future()
        if self.now >= self.wakes:
            answer.set_result(None)
        return answer

    def run(self):
        while self.now < 60:
            self.now += 0.1
            self.stop.watch()


@pytest.fixture
def world(monkeypatch):
    world = World()
    monkeypatch.setattr(controller, "time", SimpleNamespace(monotonic=lambda: world.now))
    return world


def test_a_controller_that_answers_is_asked_once(world):
    world.stop.begin(after_failure=False)
    world.run()
    assert world.asked == [0.0]


@pytest.mark.parametrize(("after_failure", "wakes"), [(True, 0.0), (False, 15.0)])
def test_a_late_path_is_cancelled_after_a_failure_or_a_stall(world, after_failure, wakes):
    world.wakes = wakes
    world.stop.begin(after_failure=after_failure)
    world.run()
    assert world.asked[-1] == pytest.approx(wakes + LATEST_PATH, abs=1.0)


def test_a_new_drive_ends_the_requests(world):
    world.stop.begin(after_failure=True)
    world.stop.drop()
    world.run()
    assert world.asked == [0.0]
