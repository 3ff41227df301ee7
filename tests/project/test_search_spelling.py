"""A search finds a word however it is spelled, but no other word."""

import unicodedata

import numpy as np
import pyarrow as pa
import pytest

from jgcviz.core.matching.words import by_text, searched_text
from jgcviz.schema import Dataset


def found(texts, typed, **more):
    dataset = Dataset([f"#{row}" for row in range(len(texts))], [], texts=texts, **more)
    return np.flatnonzero(by_text(searched_text(dataset), [], typed).has_words).tolist()


def forms(text):
    return [unicodedata.normalize(form, text) for form in ("NFC", "NFD")]


@pytest.mark.parametrize(
    "spellings",
    [
        ["İzmir", "izmir", "IZMIR"],
        ["ılık", "ILIK"],
        ["ΚΟΣΜΟΣ", "κόσμος", "κοσμοσ"],
        ["Straße", "STRASSE", "STRAẞE"],
        ["Crème", "creme"],
        ["Việt", "viet"],
        ["Łódź", "lodz"],
        ["Œuvre", "oeuvre"],
        ["ЁЛКА", "елка"],
        ["it's", "it’s", "itʼs", "it´s", "it`s"],
        ["がっこう"],
        ["한국"],
        ["ज़रा"],
    ],
    ids=lambda spellings: spellings[-1],
)
def test_each_spelling_finds_all(spellings):
    spellings = [form for one in spellings for form in forms(one)]
    texts = [*(f"a {one} b" for one in spellings), "plain", "ünrelated"]
    for typed in spellings:
        assert found(texts, typed) == list(range(len(spellings))), typed


@pytest.mark.parametrize(
    "words",
    [
        ("कुल", "कल"),
        ("ข้าว", "ขาว"),
        ("かぎ", "かき"),
        ("パン", "ハン"),
        ("한", "하"),
        ("мой", "мои"),
    ],
)
def test_marks_that_make_another_word_count(words):
    texts = [*forms(words[0]), *forms(words[1])]
    assert [found(texts, typed) for typed in texts] == [[0, 1], [0, 1], [2, 3], [2, 3]]


def test_a_phrase_runs_over_any_spaces_but_not_into_another_column():
    texts = ["gift card", "gift\r\ncard", "gift \t card", "gift\xa0card", "giftcard", "a gift"]
    beside = {"columns": {"kind": pa.array(["card"] * 6)}, "roles": {"kind": "shown"}}
    for typed in '"gift card"', "“Gift  card”":
        assert found(texts, typed, **beside) == [0, 1, 2, 3]


def test_quotes_around_a_word_are_not_part_of_it():
    assert found(["a gift", "a card"], "‘gift’") == [0]


def test_an_id_is_known_in_any_spelling():
    dataset = Dataset(["Café 1", "Café 12"], [], texts=["cafe", "cafe"])
    assert by_text(searched_text(dataset), [], "cafe 1").is_id.tolist() == [True, False]
