"""The classes' names count wherever scores are shown: one path leads to all of them."""

import numpy as np
import pandas as pd
import pytest

from jgcviz import Classifier, Project
from jgcviz.core.inspection.study.replay import replay

TOPICS = {
    "pets": ["dog", "puppy", "kitten", "hamster", "parrot"],
    "finance": ["loan", "mortgage", "dividend", "pension", "interest rate"],
    "weather": ["storm", "rain", "frost", "heat wave", "snow"],
}
PHRASES = "I worry about the {}", "News of the {} came today", "What about that {}?"
TEXTS = [phrase.format(word) for words in TOPICS.values() for word in words for phrase in PHRASES]


def test_the_replay_predict_and_the_classifier_agree_with_the_export(transformers, tmp_path):
    with Project.create(tmp_path / "work", pd.DataFrame({"text": TEXTS})) as project:
        for name in TOPICS:
            project.add_class(name)
        project.label({"0": "pets"})
        project.label({"15": "finance"})  # and no label for the weather
        project.export(tmp_path / "labels.csv")
        exported = pd.read_csv(tmp_path / "labels.csv").label
        assert (exported == np.repeat([*TOPICS], 15)).mean() > 0.8

        findings = replay(project._workspace.model)
        assert [findings.classes[at].name for at in findings.drawn_classes] == exported.tolist()
        assert findings.panels[-1].accuracy == pytest.approx(1)

        unseen = ["Will the hail and the storm stop?", "My dog is ill"]
        assert project.predict(unseen).label.tolist() == ["weather", "pets"]
        project.export(tmp_path / "saved.jgcviz")
    assert Classifier.load(tmp_path / "saved.jgcviz").predict(unseen).tolist() == [
        "weather",
        "pets",
    ]
