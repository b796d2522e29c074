from dataclasses import replace

from builders import by_id, thing
from house import UPSTAIRS, house

from languagerefer_ros.rooms.floor_plan import FloorPlan
from languagerefer_ros.rooms.storeys import Storeys, own_storey
from languagerefer_ros.scene.places import Room


def test_each_room_gets_its_kind():
    plan = FloorPlan(house())
    names = [plan.room_at(x, 1.5, 0.0).name for x in (2, 5.5, 9.8, 13.7)]
    assert names == ["kitchen", "bathroom", "bedroom", "bedroom"]
    assert plan.room_at(9.8, 1.5, 0.0) != plan.room_at(13.7, 1.5, 0.0)


def test_an_open_plan_is_divided_by_what_stands_in_it():
    scene = house()
    furniture = [o for o in scene.objects if o.name != "wall" and not 4 < o.center[0] < 7]
    plan = FloorPlan(replace(scene, objects=furniture))
    assert plan.room_of(by_id(scene, "stove")).name == "kitchen"
    assert plan.room_of(by_id(scene, "first bed")).name == "bedroom"


def test_storeys_are_told_apart():
    scene = house()
    assert Storeys.of(scene.objects).floors.round(1).tolist() == [0, UPSTAIRS]
    assert FloorPlan(scene).storeys_up(by_id(scene, "piano")) == 1
    upstairs = own_storey(replace(scene, floor_z=UPSTAIRS + 0.1))
    assert {item.name for item in upstairs.objects} == {"piano", "bookshelf", "couch"}


def test_a_taught_name_goes_to_the_room_around_it():
    scene = replace(house(), rooms=[Room("nursery", (13.7, 1.5, 0.0)), Room("shed", (40, 0, 0))])
    plan = FloorPlan(scene)
    assert plan.room_of(by_id(scene, "wardrobe")).name == "nursery"
    assert plan.rooms[-1] == scene.rooms[1]


def test_a_stray_object_is_no_room_and_stretches_none():
    scene = house()
    stray = thing("object", 5.0, -3.0, "stray", size=(0.3, 0.3, 0.3))
    with_stray = FloorPlan(replace(scene, objects=[*scene.objects, stray]))
    outlines = [
        {frozenset(r.outline) for r in plan.rooms} for plan in (with_stray, FloorPlan(scene))
    ]
    assert outlines[0] == outlines[1]


def test_a_table_in_the_kitchen_is_in_a_dining_room_too():
    scene = house()
    chairs = [thing("chair", x, y, f"{x} {y}") for x in (2.4, 3.0) for y in (0.9, 2.1)]
    plan = FloorPlan(replace(scene, objects=[*scene.objects, thing("table", 2.7, 1.5), *chairs]))
    assert {r.name for r in plan.rooms if "table" in r.object_ids} == {"kitchen", "dining room"}
