from languagerefer_ros.training.data import references
from languagerefer_ros.training.data.references import Reference


def test_mirroring_swaps_words_and_views():
    mirrored = references.mirrored(
        Reference("Leftmost, the bright righthand one", "", "", (0,), (0, 1))
    )
    assert (mirrored.text, mirrored.views) == ("rightmost, the bright lefthand one", (0, 3))


def test_the_official_test_subsets(data):
    test = references.load_nr3d(data, "test")
    counts = (
        len(test),
        sum(r.rivals <= 1 for r in test),
        sum(r.view_dependent for r in test),
        sum(len(r.views) == 1 for r in test),
    )
    assert counts == (7485, 3669, 2476, 2167)
