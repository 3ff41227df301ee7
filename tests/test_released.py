import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jgcviz import Classifier

FIXTURES = Path(__file__).parent / "fixtures"
PROGRAMS = sorted(FIXTURES.glob("program_of_*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_of_an_earlier_release_still_works(program, tmp_path):
    done = subprocess.run([sys.executable, program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_classifier_saved_by_33d1366_predicts_what_it_did_then():
    texts = ["a stolen card", "what exchange rate", "my card is lost", "the rate of my card"]
    unseen = pd.DataFrame({"text": texts, "amount": [10, 200, 15, 100]})
    classifier = Classifier.load(FIXTURES / "classifier_of_33d1366.jgcviz")

    assert list(classifier.classes_) == ["card", "rate"]
    assert list(classifier.predict(unseen)) == ["card", "rate", "card", "rate"]
    assert list(classifier.unfamiliar(unseen)) == [False, True, False, True]
    of_card = classifier.predict_proba(unseen)[:, 0]
    # The file holds features and labels, and today's model learns from them.
    np.testing.assert_allclose(of_card, [0.9916, 0.0128, 0.9567, 0.0687], atol=0.05)
