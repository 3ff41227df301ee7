"""The requests that `record` sends. A replay takes them from the recording, not from here."""

import base64
import itertools
from io import BytesIO

from PIL import Image

_TOPICS = {
    "card": ("card lost stolen", "blocked", "pin", "wallet", "expired"),
    "rate": ("rate exchange euro", "fee", "dollar", "unfair", "today"),
    "refund": ("refund missing order", "shop", "return", "parcel", "late"),
}
_HEAD = "id,text,desk,amount,truth"


def _line(row):
    """Rows 0, 3, 6 ... are of the first class. The classes are too far apart for any doubt."""
    name, (common, *rare) = list(_TOPICS.items())[row % 3]
    words = f"{common} {rare[row // 3 % 4]} {rare[row // 12 % 4]}"
    return f"t{row},{words},{name[:3]}-desk,{100 * (row % 3) + row},{name}"


TABLE = [_HEAD, *map(_line, range(36))]
OPTIONS = {
    "id_column": "id",
    "text_column": "text",
    "truth": "truth",
    "labels": {"t0": "card", "t1": "rate", "t2": "refund"},
}

_FRAME = [
    *("body.stamp", "body.labels.fit", "body.map.stamp"),
    *("body.status.solver", "body.status.mapper", "body.status.ranking"),
    *("arrays.x", "arrays.y", "arrays.confidence", "arrays.marks"),
]
_INSIGHTS = [f"body.{name}" for name in ("pairs", "steps", "flat", "fit", "checking", "report")]
_MODEL = [f"body.{name}" for name in ("account", "models", "parameters", "views.weight")]
_UPLOAD = ["body.busy", "body.step", "body.share", "body.summary.notes"]
_SCORES = ["columns.confidence", "columns.margin"]
_AUDIT = 23  # its id, which is its place in the log
_numbers = itertools.count(1)


def steps():
    parts = opening, labeling, looking, finding, queueing, teamwork, auditing, exporting
    return [step for part in (*parts, studying, modelling, adding, starting) for step in part()]


def get(route, **more):
    return {"request": f"GET {_url(route)}", **more}


def post(route, body, **more):
    return {"request": f"POST {_url(route)}", "json": body, **more}


def _url(route):
    return route if route.startswith("/") else f"/api/{{uid}}/{route}"


def action(kind, author="Ann", **details):
    details = {name.removesuffix("_"): value for name, value in details.items()}
    return {
        "kind": kind,
        "client": author.lower(),
        "seq": next(_numbers),
        "author": author,
    } | details


def label(name, *rows, **details):
    return action("label", groups=[{"name": name, "rows": list(rows)}], **details)


def send(*actions, **more):
    return post("actions", {"actions": list(actions)}, **more)


def frame(query="", **more):
    return get(f"frame?client=ann&author=Ann{query}", free=_FRAME, after_learning=True, **more)


def opening():
    yield get("/healthz")
    yield get("/_dash-layout", keep={"uid": "body.uid"}, free=["body.uid"])
    yield get("facts", free=["body.uid"])
    yield get("/data/facts", free=["body.uid"])
    yield get("/data/facts?project=tickets", free=["body.uid"])
    yield get("/data/facts?project=unknown")
    yield get("/data/catalogue?uid={uid}", free=["body.demos", "body.summary.notes"])
    yield get("/data/catalogue?uid=other")
    yield get("/api/other/facts")
    yield frame()


def labeling():
    first = label("card", 3, 3, 6, unknown_field=1, seen=None, reviewed=None, audit=None)
    yield post("actions", {"actions": [first], "unknown_field": 1}, after_learning=True)
    yield send(first, after_learning=True)
    yield send(action("label", groups=[{"class": 1, "rows": [4]}, {"class": 2, "rows": [5]}]))
    yield send(label("rate", 7), label(None, 7), action("undo"), action("redo"))
    yield send(label("rate", 3, author="Bo", seen=1), label("card", 3, reviewed=True))
    yield send(
        action("add_class", name="spam", description="not for us"),
        action("add_class", name="junk", description=None),
        action("rename_class", class_=3, name="other", key=7, description="anything else"),
        action("rename_class", class_=4, name="other", merge=False),
        action("rename_class", class_=4, name="other", merge=None, key=None),
    )
    yield get("frame", free=[*_FRAME, "body.labels.classes.assigned"], after_learning=True)
    yield send(action("delete_class", class_=3), action("aim", target=0.9))
    yield send(
        action("dance"),
        "no object",
        {"kind": "undo"},
        action("undo", seq=0),
        action("undo", seq="1"),
        action("redo"),
        action("label", groups=[]),
        action("label"),
        label("card", 36),
        label("card", "3"),
        label("card", True),
        label(" ", 9),
        action("add_class", name="card"),
        action("add_class", name=5),
        action("delete_class", class_=9),
        action("aim", target="high"),
        action("aim", target=2),
        action("share_twice", percent=101),
        action("skip_in_audit", audit=1, row=9),
        action("end_audit", audit=1),
        label("refund", 8) | {"author": None},
    )
    yield send()
    yield post("actions", {})
    yield post("actions", {"actions": "label"})
    yield post("actions", [])
    yield post("/api/other/actions", {"actions": [label("card", 9)]})


def looking():
    yield frame("&stamp=old", keep={"stamp": "body.stamp"})
    yield frame("&stamp={stamp}", until="not body.labels", keep={"stamp": "body.stamp"})
    drawn = {"map": "body.map.stamp"}
    yield frame("&space=labels", until="body.map", keep=drawn)
    yield frame("&space=labels&border=much&weak=1&pair=0,1", until="body.map")
    yield frame("&space=labels&border=nan&map={map}", until="not body.map.moved", keep=drawn)
    yield get("frame?space=moon")
    yield get("frame?pair=1")
    yield post("redraw", {"space": "labels"})
    yield post("redraw", {"space": "moon"})
    yield post("redraw", {})
    for rows in [4, 4, 5], None, [36], [-1], "4":
        yield post("selection", {"rows": rows})
    yield post("previews", {"rows": [9, 9, 1], "unknown_field": None})
    yield post("previews?whole", {"rows": [2]})
    yield post("previews", {})
    yield post("previews", {"rows": [36]})
    yield post("captions", {"rows": [7]})
    for route in "pictures/0", "pictures/0?large", "pictures/36", "samples/36", "samples/36/why":
        yield get(route)
    yield get("samples/3", free=["body.nearest", "body.shares"])
    yield get("samples/10", free=["body.nearest", "body.shares"])
    yield get("samples/10/why", free=["body"])
    by_model = "cells", "side.ids", "side.rows", "side.marked"
    yield get("heatmaps", free=[f"body.{name}" for name in by_model])
    yield get("clusters", until="body", free=["body"])
    yield get("insights", until="not body.checking", free=_INSIGHTS)
    yield get("findings")


def finding():
    yield post("find/prepare", {})
    yield post("find", {"query": {"text": " parcel "}, "sort": "+@id"}, until="not Jgcviz-Partial")
    yield post("find", {"query": None, "sort": None})
    yield post("find", {"query": {"like": [4, 4], "text": None, "where": None}}, free=["body"])
    for condition in (
        {"field": "desk", "values": ["rat-desk"]},
        {"field": "amount", "low": "10", "high": 110, "values": None},
        {"field": "@class", "values": [2]},
        {"field": "@source", "values": ["human"]},
        {"field": "@author", "values": ["Ann"]},
        {"field": "@probability", "low": 0, "high": ""},
        {"field": "truth", "values": ["card"]},
        {"field": "amount", "low": "many"},
        {"field": "desk", "values": [["nested"]]},
        {"values": [1]},
    ):
        yield post("find", {"query": {"where": [condition]}, "sort": "-amount"})
    yield post("find", {"query": "parcel"})
    yield post("find", {"query": {"like": [36]}})
    for route, field in itertools.product(("choices", "colours"), ("desk", "amount", "truth")):
        yield get(f"{route}?field={field}")
    yield get("choices")


def queueing():
    ready = {"until": "body.offers", "free": ["body.offers"]}
    optional = "holding", "skipped", "query", "author", "seeking", "strategy", "pair"
    yield post("queue", {"client": "ann", **dict.fromkeys(optional), "unknown_field": 1}, **ready)
    for strategy in "margin", "entropy", "random":
        yield post("queue", {"client": "ann", "strategy": strategy, "holding": [9, 9]}, **ready)
    yield post("queue", {"client": "ann", "seeking": 1}, **ready)
    yield post("queue", {"client": "ann", "pair": "1,2"}, **ready)
    only = {"until": "body.offers", "free": ["body.offers.why"]}
    query = {"where": [{"field": "amount", "values": [9]}]}
    yield post("queue", {"client": "ann", "query": query, "pair": ""}, **only)
    yield post("queue", {"client": "ann", "skipped": [0, *range(35)]}, **only)
    for wrong in {"strategy": "best"}, {"pair": "1"}, {"holding": [36]}, {"seeking": "card"}:
        yield post("queue", {"client": "ann"} | wrong)
    yield post("queue", {})


def teamwork():
    yield send(action("share_twice", percent=100))
    asked = {"client": "bo", "author": " Bo ", "skipped": [3, 5, 6, *range(7, 36)]}
    yield post("queue", asked, until="body.offers", free=["body.offers.why"])
    yield send(label("rate", 4, author="Bo", second=True))
    yield send(label("rate", 6, author="Bo", second=True))
    yield send(action("share_twice", percent=0))
    free = [*_INSIGHTS, "body.review"]
    yield get("insights", after_learning=True, until="not body.checking", free=free)
    yield send(label("card", 6, reviewed=True))


def auditing():
    """It draws all 28 unlabeled rows, so that the answers can be written down beforehand."""
    for query in "", "?target=0.8", "?target=high":
        yield get(f"advice{query}", after_learning=True, free=["body"])
    yield get("advice?target=2")
    yield get("audit")
    for size in 0, 29, "5", None:
        yield post("audit", {"size": size})
    drawn = ["body.rows", "body.open.rows"]
    yield post("audit", {"size": 28, "author": "Ann"}, free=drawn)
    yield post("audit", {"size": 5})
    yield get("samples/10")
    yield get("samples/10/why")
    yield post("find", {})
    yield send(action("skip_in_audit", audit=_AUDIT, row=7), label("card", 9, 12, audit=_AUDIT))
    yield send(label("rate", 10, 13, audit=_AUDIT), label("refund", 11, 14, audit=_AUDIT))
    yield get("audit", free=drawn)
    yield get("frame", free=[*_FRAME, "body.labels.audit.rows"], after_learning=True)
    yield send(action("end_audit", audit=_AUDIT))
    yield get("audit", after_learning=True, free=["body.report"])
    yield get("findings", free=["body.classes", "body.cells"])
    yield post("find", {"query": {"where": [{"field": "@due", "values": ["yes"]}]}}, free=["body"])


def exporting():
    free = ["Jgcviz-Audit", *_SCORES]
    yield get("export", free=free)
    for format in "tsv", "parquet", "xlsx", "jsonl", "npz", "mat", "html", "jgcviz":
        yield get(f"export?format={format}", free=["Jgcviz-Audit"])
    for format in "zip", "h5ad", "doc":
        yield get(f"export?format={format}")
    few = {"query": {"where": [{"field": "amount", "high": 15}]}}
    probabilities = [f"columns.probability:{name}" for name in _TOPICS]
    yield post("export?format=csv&probabilities", few, free=[*free, *probabilities])
    yield post("export?columns", few, free=["Jgcviz-Audit", "columns.probability", "columns.time"])
    yield post("export?format=tsv", {"query": None}, free=["Jgcviz-Audit"])
    yield post("export", {"query": 5})


def studying():
    yield get("study")
    form = {"study-models": ["lgc"], "study-counts": "1", "study-splits": "1"}
    form |= {"page": "study", "project": "{uid}"}
    yield {"request": "POST /_dash-update-component", "press": "study-run", "form": form}
    yield get("study", until="file")
    yield get("study?format=zip")


def modelling():
    yield get("model", after_learning=True, free=_MODEL)
    free = [*_MODEL, "body.warnings"]
    yield post("model", {"model": {"name": "lgc", "alpha": 0.9}, "author": None}, free=free)
    for wrong in {"name": "unknown"}, {"n_neighbors": 0}, {"views_off": ["unknown"]}, "lgc", None:
        yield post("model", {"model": wrong})


def upload(files, options):
    yield post("/data/uploads", {}, keep={"key": "body.key"}, free=["body.key"])
    for name, content in files.items():
        yield {"request": f"PUT /data/uploads/{{key}}?name={name}", **content}
    # The reading may or may not be over when this is answered.
    yield post("/data/uploads/{key}/read", options, free=[*_UPLOAD, "body.summary", "body.tables"])
    yield get("/data/uploads/{key}", until="body.summary", free=_UPLOAD)


def adding():
    more = {"text": "\n".join([_HEAD, *map(_line, range(34, 39))])}
    yield from upload({"more.csv": more}, {"text_column": "text", "header": None})
    yield post("/data/uploads/{key}/add", {})
    yield post("/data/uploads/{key}/add", {"uid": "other"})
    yield post("/data/uploads/{key}/add", {"uid": "{uid}", "author": "Ann"})
    yield get("/data/uploads/{key}")
    yield frame()
    yield post("previews", {"rows": [38]})
    yield post("/data/uploads", {}, keep={"key": "body.key"}, free=["body.key"])
    yield {"request": "PUT /data/uploads/{key}?name=", "text": "a"}
    yield {"request": "PUT /data/uploads/{key}?name=a.csv", "text": "a"}
    yield get("/data/uploads/{key}")
    yield post("/data/uploads/{key}/start", {"name": "unread"})
    for wrong in {"unknown_option": 1}, {"labels": 5}, {"encoders": ["some/model"]}, []:
        yield post("/data/uploads/{key}/read", wrong)
    for name in "a.csv", "a.csv", None:
        yield post("/data/uploads/{key}/remove", {"name": name})
    yield get("/data/uploads/{key}")
    yield post("/data/uploads/{key}/discard", {})
    yield post("/data/uploads/{key}/discard", {})


def starting():
    photos = {f"photos/{shade}.png": {"base64": _photo(shade)} for shade in (0, 80, 160, 240)}
    yield from upload(photos, {})
    yield post("/data/uploads/{key}/start", {})
    yield post("/data/uploads/{key}/start", {"name": "my photos"})
    yield get("/data/facts?project=my-photos", keep={"photos": "body.uid"}, free=["body.uid"])
    yield get("/api/{photos}/pictures/1")
    yield get("/api/{photos}/pictures/1?large")
    yield post("/api/{photos}/actions", {"actions": [label("dark", 0)]})
    yield get("/api/{photos}/export?format=zip", free=["Jgcviz-Audit"])
    for asked in {"project": "tickets", "demo": None}, {"demo": "bridge"}:
        yield post("/data/open", asked)
    for wrong in {"project": "unknown"}, {"demo": "unknown"}, {"demo": 1}, {}:
        yield post("/data/open", wrong)
    yield get("/data/catalogue", free=["body.demos"])


def _photo(shade):
    Image.new("RGB", (8, 8), (shade, shade, 200)).save(file := BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()
