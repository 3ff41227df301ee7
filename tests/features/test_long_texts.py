"""Passages: how long texts are cut, encoded, counted and explained."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from internals import rewrite_description
from sklearn.feature_extraction.text import HashingVectorizer

from jgcviz import Classifier, Project
from jgcviz.arrays import unit_rows
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.features import passages
from jgcviz.features.encoders.encoder import Encoder
from jgcviz.features.text import TEXT_FEATURES, count_texts, words_of

ODD_TEXTS = st.text("aaΣé İ´\u0301\u00a0\n\n.汉字。कि", max_size=80)
TOPICS = {"birds": "heron finch nest wing beak", "cars": "brake wheel clutch tyre motor"}
FILLER = "Kindly quote your reference. We reply within a week. Keep this sheet for later. "


@given(ODD_TEXTS, st.integers(1, 30))
def test_passages_hold_the_whole_text(text, longest):
    found = [text[start:end] for start, end in passages.passages_of(text, longest)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(one) <= longest and one == one.strip() for one in found)


def test_passages_end_with_sentences():
    text = FILLER * 20
    assert {text[end - 1] for _, end in passages.passages_of(text)} == {"."}


@pytest.mark.parametrize("repeats", [10, 100, 10_000])
def test_a_model_reads_from_the_start_to_the_end_within_the_budget(repeats):
    text = (FILLER * repeats).strip()
    spans = passages.encoded_spans(text, lambda part: len(part) <= 150)
    lengths = passages.lengths_of(spans)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    assert lengths.max() <= 150
    budget = passages.MOST_PASSAGES * passages.PASSAGE_CHARACTERS
    assert 0.7 * min(len(text), budget) < lengths.sum() <= budget


def test_what_is_said_once_is_not_drowned_by_what_is_repeated():
    often, once = unit_rows(np.random.default_rng(0).normal(size=(2, 200)))
    vector = passages.pooled("a" * 9000, np.array([often] * 20 + [once]), np.ones(21))
    assert vector @ once > 0.8 * vector @ often


@given(st.lists(ODD_TEXTS, min_size=1, max_size=4), st.booleans())
def test_the_counts_are_scikit_learns(texts, all_scripts):
    """Stored projects were counted by it."""
    words = (
        {"tokenizer": words_of, "token_pattern": None} if all_scripts else {"token_pattern": r"\w+"}
    )
    analysers = words, {"analyzer": "char_wb", "ngram_range": (3, 5)}
    plain = {"alternate_sign": False, "norm": None, "strip_accents": "unicode"}
    counted = count_texts(texts, all_scripts=all_scripts).values()
    for counts, analyser in zip(counted, analysers, strict=True):
        hasher = HashingVectorizer(n_features=TEXT_FEATURES, **plain, **analyser)
        assert (counts != hasher.transform(texts)).nnz == 0


def test_counting_needs_little_more_memory_than_the_text():
    text = FILLER * 25_000
    count_texts(["the imports"])
    tracemalloc.start()
    count_texts([text])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(text)


def test_only_a_text_that_does_not_fit_gets_another_vector(text_model):
    texts = ["cat dog " * 7, "cat " * 15, "cat " * 14 + "dog"]  # it reads 14 words
    cut, whole = (
        Encoder("tiny", text_model, "texts", pools=one).texts(texts) for one in (False, True)
    )
    np.testing.assert_array_equal(whole[0], cut[0])
    np.testing.assert_allclose(cut[1], cut[2], atol=1e-6)
    assert not np.allclose(whole[1], whole[2], atol=1e-3)


def test_a_note_counts_the_texts_past_the_budget(text_model):
    table = pd.DataFrame({"text": ["cat. " * 4000, "dog. " * 4000, "cat. " * 1000]})
    notes = read_dataset(table, ReadOptions.of(encoders=text_model, text_column="text")).notes
    assert any("budget: 2 texts" in note for note in notes)


@pytest.mark.parametrize("is_earlier", [False, True])
def test_new_samples_are_read_as_the_projects_were(text_model, tmp_path, is_earlier):
    work, long = tmp_path / "work", "cat " * 14 + "dog " * 30
    table = pd.DataFrame({"text": ["cat cat", "dog dog", "cat dog"], "label": ["c", "d", None]})
    Project.create(work, table, encoders=text_model).close()
    if is_earlier:
        description = json.loads((work / "project.json").read_text())
        for view in description["views"]:
            del view["pooled"]
        rewrite_description(work, description)
    with Project.open(work) as project:
        project.add(["cat " * 14, long])
        *_, start, whole = project._workspace.dataset.views[-1].values
        project.classifier().save(tmp_path / "saved.jgcviz")
    assert np.allclose(start, whole, atol=1e-5) == is_earlier
    assert (
        Classifier.load(tmp_path / "saved.jgcviz")._saved.predictor.views[-1].is_pooled
        != is_earlier
    )


def letters(repeats):
    """The texts, the one sentence in each that is on its topic, and the topics."""
    rng, topics = np.random.default_rng(0), [*TOPICS] * 6
    telling = [" ".join(rng.choice(TOPICS[one].split(), 8)) + ". " for one in topics]
    before = np.linspace(0, repeats, len(topics)).astype(int)
    texts = [
        FILLER * n + one + FILLER * (repeats - n) for n, one in zip(before, telling, strict=True)
    ]
    return texts, telling, topics


@pytest.mark.parametrize(("repeats", "tags"), [(15, False), (15, True), (500, False)])
def test_the_passage_that_counted(tmp_path, repeats, tags):
    texts, telling, topics = letters(repeats)
    table = pd.DataFrame({"text": [*texts, "a heron"], "label": topics[:4] + [None] * 9})
    with Project.create(tmp_path / "work", table, encoders="none", tags=tags) as project:
        for row in 0, 5, 6, 11:
            why = project.explain(str(row))
            assert why.label == topics[row]
            assert why.passage in texts[row]
            assert telling[row].strip() in why.passage
            assert len(why.passage) <= passages.PASSAGE_CHARACTERS
        assert project.explain("12").passage is None


def test_the_passage_that_counted_by_its_meaning(transformers, tmp_path):
    """No other text has its words, so only an encoder can tell."""
    last = "An ostrich was brooding eggs."
    texts, _, topics = letters(40)
    table = pd.DataFrame({"text": [*texts, FILLER * 40 + last], "label": [*topics, None]})
    model = "sentence-transformers/all-MiniLM-L6-v2"
    with Project.create(tmp_path / "work", table, encoders=model) as project:
        why = project.explain("12")
    assert why.label == "birds"
    assert why.passage.endswith(last)
