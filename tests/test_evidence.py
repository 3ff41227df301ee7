import numpy as np

from jgcviz import Project
from jgcviz.evidence import Evidence, Source, WeakLabels

# Sample 1 has a label and a weak one, and 4 has only a weak label.
MIXED = Evidence(
    sample_count=5,
    samples=np.array([0, 1, 2]),
    classes=np.array([7, 3, 5]),
    sources=np.array([Source.IMPORTED, Source.PERSON, Source.PERSON]),
    weak=(WeakLabels("rule", np.array([-1, 7, -1, -1, 3])),),
)


def test_a_weak_label_is_no_label():
    assert MIXED.labels.tolist() == [7, 3, 5, -1, -1]


def test_items_keep_their_classes_and_sources_in_a_subset():
    subset = MIXED.at(np.array([2, 3, 0, 4]))
    assert subset.samples.tolist() == [0, 2]
    assert subset.classes.tolist() == [5, 7]
    assert subset.sources.tolist() == [Source.PERSON, Source.IMPORTED]
    assert subset.weak[0].classes.tolist() == [-1, -1, -1, 3]


def test_the_key_tells_sources_apart_and_the_anonymous_one_ignores_class_ids():
    given, renumbered = (Evidence.of_labels(np.array(one)) for one in ([4, -1, 2], [0, -1, 9]))
    assert given.key != Evidence.of_labels(given.labels, Source.IMPORTED).key
    assert given.key != renumbered.key
    assert given.anonymous().key == renumbered.anonymous().key


def test_a_labels_source_reaches_the_model_and_follows_undo(tmp_path):
    def sources():
        return project._workspace.model.settled().fit.learned_from.sources.tolist()

    with Project.create(tmp_path / "work", np.eye(6), labels={"0": "a", "1": "b"}) as project:
        project.label({"1": "b", "2": "a"})
        assert sources() == [Source.IMPORTED, Source.PERSON, Source.PERSON]
        project.undo()
        assert sources() == [Source.IMPORTED, Source.IMPORTED]
