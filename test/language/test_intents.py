"""One table of sentences, and what the shipped reader must make of each."""

import math
from dataclasses import replace

import pytest

from languagerefer_ros.language.intent import (
    AtObject,
    Between,
    Cannot,
    Go,
    InRoom,
    LessonKind,
    Mention,
    Move,
    Obstacle,
    Other,
    Party,
    Query,
    QueryKind,
    Reply,
    ReplyKind,
    Side,
    Spot,
    Stop,
    Teach,
    Turn,
)


def the(noun, room=""):
    return Mention(f"the {noun}", noun, room=room)


def go(*stops, unable=(), cancels=False):
    return Go(tuple(AtObject(the(s)) if isinstance(s, str) else s for s in stops), unable, cancels)


TABLE = {
    "Robot could you move near the table": go("table"),
    "um, head over to the T.V. please": go("tv"),
    "Why don't you go to the bed?": go("bed"),
    "go to the red chair by the window": go(
        AtObject(Mention("the red chair by the window", "chair", ("window",)))
    ),
    "Go to the couch, no wait, the desk": go("desk", cancels=True),
    "Cancel that and go to the sofa": go("sofa", cancels=True),
    "no, go to the bed": go("bed", cancels=True),
    "go to the sofa and then the fridge": go("sofa", "fridge"),
    "go to the kitchen": go(InRoom("kitchen")),
    "go to the middle of the room": go(InRoom("", middle=True)),
    "go to the bathroom sink": go(AtObject(the("sink", "bathroom"))),
    "the lamp in the bedroom": go(AtObject(the("lamp", "bedroom"))),
    "stand behind the sofa": go(AtObject(the("sofa"), Side.BEHIND)),
    "go to the foot of the bed": go(AtObject(the("bed"), Side.FOOT)),
    "stop two metres in front of the door": go(AtObject(the("door"), Side.FRONT, 2.0)),
    "park between the desk and the shelf": go(Between(the("desk"), the("shelf"))),
    "forward two feet": go(Move(forward=0.6096)),
    "back up a bit": go(Move(forward=-0.25)),
    "turn right forty five degrees": go(Turn(-math.pi / 4)),
    "turn around and walk to the sink": go(Turn(math.pi), "sink"),
    "face north": go(Turn(math.pi / 2, is_heading=True)),
    "come here": go(Spot.HERE),
    "go back": go(Spot.BACK),
    "go home": go(Spot.HOME),
    "carry on": go(Spot.RESUME),
    "take me there": go(Spot.THERE),
    "take this to the table": go("table", unable=("take this",)),
    "fetch the mug from the desk": go(
        AtObject(replace(the("desk"), load="mug")), unable=("fetch the mug",)
    ),
    "go to the room with the piano": go(InRoom("", contents=("piano",))),
    "go to the other side of the bed": go(AtObject(the("bed"), Side.OPPOSITE)),
    "move forward": go(Move(forward=0.5)),
    "go to the desk and turn on the lamp": go("desk", unable=("turn on the lamp",)),
    "stop": Stop(),
    "Stop, the cable!": Stop(),
    "go to the sofa, no wait": Stop(),
    "go to the sofa, watch out, the cat": Stop(),
    "don't go to the one by the door": Stop(),
    "you're about to squash my bag": Stop(),
    "Is there a piano?": Query(QueryKind.EXISTENCE, Mention("piano", "piano")),
    "what is behind you": Query(QueryKind.LINK, None, Party.ROBOT, "behind"),
    "Where is my backpack?": Query(QueryKind.WHERE, Mention("my backpack", "backpack")),
    "what is on the desk": Query(QueryKind.ON, None, the("desk")),
    "Which lamp is next to the bed?": Query(
        QueryKind.WHICH, Mention("lamp is next to the bed", "lamp", ("bed",))
    ),
    "what colour is the sofa": Query(QueryKind.COLOR, the("sofa")),
    "how far is the door": Query(QueryKind.DISTANCE, the("door")),
    "what do you see": Query(QueryKind.IN_VIEW),
    "where are you": Query(QueryKind.OWN_PLACE),
    "what can you do": Query(QueryKind.ABILITIES),
    "Yes, please!": Reply(ReplyKind.YES),
    "No.": Reply(ReplyKind.NO, refuses=True),
    "no, not the chair": Reply(ReplyKind.NO, refuses=True),
    "the second one": Reply(ReplyKind.PLACE, 1),
    "no, the other one": Reply(ReplyKind.OTHER_ONE, refuses=True),
    "either": Reply(ReplyKind.ANY),
    "whichever is closer": Reply(ReplyKind.NEAREST),
    "what did you say?": Reply(ReplyKind.REPEAT),
    "the big one": Reply(ReplyKind.DESCRIPTION, thing=Mention("the big one")),
    "it's a dresser": Reply(ReplyKind.DESCRIPTION, thing=Mention("dresser", "dresser")),
    "This is the study": Teach(LessonKind.NAME_ROOM, "study"),
    "remember this spot as the charger": Teach(LessonKind.NAME_SPOT, "charger"),
    "the red armchair is grandma's chair": Teach(
        LessonKind.NAME_OBJECT, "grandma's chair", Mention("the red armchair", "armchair")
    ),
    "the bed in the bedroom is called the old one": Teach(
        LessonKind.NAME_OBJECT, "old one", Mention("the bed", "bed", room="bedroom")
    ),
    "that is a desk, not a table": Teach(
        LessonKind.CORRECT_LABEL, "desk", Mention("a table", "table")
    ),
    "forget the charger": Teach(LessonKind.FORGET, "charger"),
    "go to the couch in ten minutes": Cannot(Obstacle.LATER),
    "go to the couch when I say so": Cannot(Obstacle.CONDITION),
    "go to the door when the doorbell rings": Cannot(Obstacle.CONDITION),
    "follow me": Cannot(Obstacle.FOLLOWING),
    "turn on the lamp": Cannot(Obstacle.MANIPULATION),
    "I am at the door opposite the table": Other(),
    "We got that sofa from my aunt, years ago.": Other(),
}


@pytest.mark.parametrize("text", TABLE)
def test_a_sentence_has_its_intent(grounder, text):
    intent = grounder.read(text)
    assert (replace(intent, confidence=1.0) if isinstance(intent, Go) else intent) == TABLE[text]


def test_case_and_end_punctuation_change_nothing(grounder):
    for text in TABLE:
        bare = text.rstrip(".?!")
        assert grounder.read(f"{bare.upper()} ?!") == grounder.read(bare.lower())
