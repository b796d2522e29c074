"""A home of five rooms along a corridor, with a study upstairs."""

from builders import thing, wall

from languagerefer_ros import Pose2D, Scene

IN_KITCHEN, IN_FIRST_BEDROOM = Pose2D(2.0, 1.5, 1.57), Pose2D(9.0, 1.0, 1.57)
ROOM_XS = {"kitchen": (0, 4), "bathroom": (4, 7), "first": (7, 11), "second": (11, 15)}
UPSTAIRS = 2.9


def box(label, x, y, size, id=None, bottom=0.0, **more):
    return thing(label, x, y, id, bottom, size, **more)


def house(robot=IN_KITCHEN):
    walls = [wall(0, 4, 15, 4), *(wall(x, 0, x, 4) for x in (0, 4, 7, 11, 15))]
    for left, right in ROOM_XS.values():  # each with a doorway to the corridor
        walls += [wall(left, 0, left + 1, 0), wall(left + 2.2, 0, right, 0)]
    furniture = [
        thing("refrigerator", 0.5, 3.5, color=(230, 230, 225)),
        box("stove", 1.3, 3.6, (0.6, 0.6, 0.9)),
        box("kitchen counter", 2.8, 3.6, (2.0, 0.6, 0.9)),
        box("sink", 3.2, 3.6, (0.5, 0.4, 0.2), "kitchen sink", 0.72),
        box("microwave", 2.2, 3.6, (0.5, 0.4, 0.3), bottom=0.9),
        box("toilet", 4.6, 3.5, (0.4, 0.7, 0.8)),
        box("bathtub", 6.5, 3.0, (0.8, 1.7, 0.55)),
        box("sink", 4.4, 2.0, (0.45, 0.5, 0.2), "bathroom sink", 0.7),
        box("towel", 5.4, 3.9, (0.4, 0.1, 0.6), bottom=0.9),
        box("bed", 8.6, 2.9, (1.5, 2.0, 0.6), "first bed", front_yaw=-1.5708),
        box("nightstand", 7.4, 3.7, (0.45, 0.45, 0.55), "first nightstand"),
        thing("lamp", 7.4, 3.7, "first lamp", 0.55),
        box("desk", 10.6, 2.0, (0.6, 1.3, 0.75)),
        box("laptop", 10.6, 2.0, (0.25, 0.35, 0.05), bottom=0.75),
        box("bed", 12.6, 2.9, (1.5, 2.0, 0.6), "second bed"),
        box("nightstand", 11.4, 3.7, (0.45, 0.45, 0.55), "second nightstand"),
        thing("lamp", 11.4, 3.7, "second lamp", 0.55),
        box("wardrobe", 14.6, 2.0, (0.6, 1.4, 2.0)),
        box("armchair", 14.3, 0.6, (0.8, 0.8, 0.9), color=(170, 30, 30)),
        thing("piano", 2.0, 3.0, bottom=UPSTAIRS),
        box("bookshelf", 0.4, 2.0, (0.4, 1.2, 1.9), bottom=UPSTAIRS),
        thing("couch", 3.0, 1.0, bottom=UPSTAIRS),
    ]
    return Scene([*walls, *furniture], robot, floor_z=0.0)


def is_in(goal, room):
    return ROOM_XS[room][0] < goal.x < ROOM_XS[room][1] and 0 < goal.y < 4
