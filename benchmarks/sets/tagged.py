"""Sets in which a row has any number of tags. In `truth`, a bar joins them."""

import html
import json
import re
from collections import Counter
from io import BytesIO, StringIO
from xml.etree import ElementTree

import pandas as pd
from scipy.io import arff

from benchmarks.sets.recipe import Recipe, table_of
from benchmarks.sets.sources import Repository
from benchmarks.sets.texts import POLYAI

MULAN = Repository("tsoumakas/mulan", "43f6389095ad71984264db4387a8074b22bc7d4a")
AFFECT = Repository(
    "Johann-75/Emotion-Classifier-using-BiLSTM-RNN", "aaf6beaf82cdb4a0a6addf48d82a62ee1acbe6e1"
)
ASPECTS = Repository("TechBison/ABSA_LSTM-CRF", "357b94b72188e215c05368819271ca3d116609fb")
ETHOS = Repository(
    "intelligence-csd-auth-gr/Ethos-Hate-Speech-Dataset", "705258e118ce9611ebbd5ab2a4841b0066547293"
)
REUTERS = Repository("loki86/ksr_zadanie1V2", "d16457fd9d6d2b623fffc163746092b89a6e2fef")
_FEWEST = 15  # rows of a tag; the F1 of a rarer one is mostly chance


def _texts(pairs):
    pairs = list(pairs)
    counts = Counter(tag for _, tags in pairs for tag in tags)
    rows = [(text, "|".join(t for t in tags if counts[t] >= _FEWEST)) for text, tags in pairs]
    return pd.DataFrame(rows, columns=["text", "truth"])


def _joined(cells):
    return ["|".join(cells.columns[row]) for row in cells.to_numpy(bool)]


def _hotels(files):
    names = files.names("nlupp/data/hotels")
    rows = (row for name in names for row in json.loads(files.read(name)))
    return _texts((row["text"], row.get("intents", [])) for row in rows)


def _tweets(files):
    table = pd.read_csv(BytesIO(files.read("2018-E-c-En-train.txt")), sep="\t", quoting=3)
    return pd.DataFrame({"text": table.Tweet, "truth": _joined(table.iloc[:, 2:])})


def _restaurants(files):
    return _texts(
        (one.findtext("text"), sorted({a.get("category") for a in one.iter("aspectCategory")}))
        for one in ElementTree.fromstring(files.read("Restaurants_Train_v2.xml"))
    ).replace("anecdotes/", "anecdotes or ", regex=True)


def _hate(files):
    content = files.read("ethos/ethos_data/Ethos_Dataset_Multi_Label.csv")
    table = pd.read_csv(BytesIO(content), sep=";")
    return pd.DataFrame({"text": table.comment, "truth": _joined(table.iloc[:, 1:] >= 0.5)})


def _newswire(files):
    content = b"".join(files.read(f"reut2-00{part}.sgm") for part in range(3)).decode("latin-1")
    parts = r"<TOPICS>(.*?)</TOPICS>.*?<TITLE>(.*?)</TITLE>.*?<BODY>(.*?)&#3;"
    stories = (re.search(parts, story, re.S) for story in content.split("</REUTERS>"))
    return _texts(
        (" ".join(html.unescape(f"{one[2]}. {one[3]}").split()), re.findall("<D>(.*?)<", one[1]))
        for one in stories
        if one and one[1]
    )


def _measurements(files, names, tags):
    """The last so many columns are the tags."""
    texts = (files.read(f"data/multi-label/{name}.arff").decode() for name in names)
    table = pd.concat(pd.DataFrame(arff.loadarff(StringIO(one))[0]) for one in texts)
    cells = table.iloc[:, -tags:] == b"1"
    cells = cells.loc[:, cells.sum() >= _FEWEST].rename(columns=lambda one: one.replace("\\", ""))
    return table.select_dtypes("number").assign(truth=_joined(cells))


RECIPES = {
    "more-tags/hotels.csv": Recipe("NLU++: Casanueva and others", POLYAI, table_of(_hotels)),
    "more-tags/music.csv": Recipe(
        "Trohidis, Tsoumakas, Kalliris and Vlahavas",
        MULAN,
        table_of(_measurements, ["emotions/emotions"], 6),
    ),
    "more-tags/yeast.csv": Recipe(
        "Elisseeff and Weston", MULAN, table_of(_measurements, ["yeast/yeast"], 14)
    ),
    "fresh-tags/tweets.csv": Recipe("SemEval-2018: Mohammad and others", AFFECT, table_of(_tweets)),
    "fresh-tags/restaurants.csv": Recipe(
        "SemEval-2014: Pontiki and others", ASPECTS, table_of(_restaurants)
    ),
    "fresh-tags/hate.csv": Recipe("ETHOS: Mollas and others", ETHOS, table_of(_hate)),
    "fresh-tags/newswire.csv": Recipe(
        "Reuters-21578: Reuters, Carnegie Group and Lewis", REUTERS, table_of(_newswire)
    ),
    "fresh-tags/birds.csv": Recipe(
        "Briggs and others",
        MULAN,
        table_of(_measurements, ["birds/birds-train", "birds/birds-test"], 19),
    ),
}
