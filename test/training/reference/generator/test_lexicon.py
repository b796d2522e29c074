from languagerefer_ros.training.reference.generator import lexicon


def test_held_out_phrasings_and_names_are_never_trained_on():
    assert all(not set(options[:-2]) & set(options[-2:]) for options in lexicon.PHRASINGS.values())
    assert all(len(options) > 2 for options in lexicon.PHRASINGS.values())
    assert lexicon.novel_names("test")
    assert not set(lexicon.novel_names("train")) & set(lexicon.novel_names("test"))
