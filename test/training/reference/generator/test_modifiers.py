from languagerefer_ros.scene.colours import judge_colour
from languagerefer_ros.training.data.rooms import load_rooms
from languagerefer_ros.training.reference.generator.modifiers import CHANGES, WORDS, modified

FALSE_KINDS = {"another kind", "another head noun", "an owner", "another colour"}


def test_every_kind_is_made_and_only_false_words_leave_nothing_that_fits(data):
    rooms = load_rooms(data, "dev")
    references = modified(rooms, "dev", 400, seed=0)
    assert {r.kind for r in references} == set(CHANGES)
    assert {r.kind for r in references if r.absent} == FALSE_KINDS
    for reference in (r for r in references if r.kind == "another colour"):
        rgb = rooms[reference.scan].colors[reference.targets[0]]
        said = [
            c for c, words in WORDS["colours"].items() if any(w in reference.text for w in words)
        ]
        assert any(judge_colour(colour, rgb)[1] for colour in said)


def test_the_splits_share_no_owner(data):
    rooms, everyone = load_rooms(data, "dev"), [*WORDS["owners"], *WORDS["relatives"]]

    def owners(split):
        texts = [r.text for r in modified(rooms, split, 600, seed=0) if r.kind == "an owner"]
        return {owner for owner in everyone for text in texts if f" {owner}'s" in text}

    train, test = owners("train"), owners("test")
    assert train
    assert test
    assert not train & test
