import re

import pytest
from internals import uid_of
from invited import TOKEN, Visitor
from samples import blobs

from jgcviz import JgcvizError, Project
from jgcviz.core.labeling.actions import KINDS
from jgcviz.web.app import create_app
from jgcviz.web.guard import Access
from jgcviz.web.library import Library

# Written out again, so that a route cannot be opened to annotators by a change in one place.
FOR_ANNOTATORS = {
    "GET /",
    "GET /_dash-component-suites/<string:package_name>/<path:fingerprinted_path>",
    "GET /_dash-dependencies",
    "GET /_dash-layout",
    "GET /_favicon.ico",
    "GET /assets/<path:filename>",
    "GET /api/<uid>/choices",
    "GET /api/<uid>/classes",
    "GET /api/<uid>/clusters",
    "GET /api/<uid>/colours",
    "GET /api/<uid>/facts",
    "GET /api/<uid>/flags",
    "GET /api/<uid>/frame",
    "GET /api/<uid>/heatmaps",
    "GET /api/<uid>/insights",
    "GET /api/<uid>/pictures/<int:row>",
    "GET /api/<uid>/samples/<int:row>",
    "GET /api/<uid>/samples/<int:row>/why",
    "POST /api/<uid>/actions",
    "POST /api/<uid>/find",
    "POST /api/<uid>/find/prepare",
    "POST /api/<uid>/previews",
    "POST /api/<uid>/queue",
}


@pytest.fixture
def app(project):
    return create_app(project, Access(TOKEN))


@pytest.fixture
def owner(app, project):
    return Visitor(app, project)


@pytest.fixture
def ada(app, project):
    return Visitor(app, project, project.invite("Ada"))


def given(project):
    table = project.predictions(columns=True)
    return {row: (one.label, one.author) for row, one in table[table.source == "human"].iterrows()}


def every_route(app):
    rules = app.server.url_map.iter_rules()
    return {f"{method} {one.rule}" for one in rules for method in one.methods - {"HEAD", "OPTIONS"}}


def routes_open_to(visitor, app, uid):
    def is_open(route):
        method, rule = route.split()
        path = re.sub("<(uid|project)>", uid, rule).replace("<string:package_name>", "dash")
        path = re.sub(
            "<[^>]+>", "1", path.replace("<path:fingerprinted_path>", "dcc/async-graph.js")
        )
        with visitor.ask(method, path[1:], json={}) as reply:
            return reply.status_code not in (401, 403)

    return set(filter(is_open, every_route(app)))


def test_every_route_with_every_role(app, project, owner, ada, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uid, revision = uid_of(project), project._workspace.book.labels.revision
    withdrawn = Visitor(app, project, project.invite("Bo"))
    project.withdraw_invitation("Bo")
    stranger, at_the_root, at_adas_door = (Visitor(app, project, "?token=wrong") for _ in range(3))
    at_the_root.headers, at_adas_door.root = ada.headers, ada.root

    assert routes_open_to(ada, app, uid) == FOR_ANNOTATORS
    assert routes_open_to(ada, app, "0" * 32) == {
        one for one in FOR_ANNOTATORS if "<uid>" not in one
    }
    for visitor in withdrawn, at_adas_door:
        assert routes_open_to(visitor, app, uid) == set()
    for visitor in stranger, at_the_root:
        assert routes_open_to(visitor, app, uid) == {"GET /healthz"}
    assert project._workspace.book.labels.revision == revision
    assert routes_open_to(owner, app, uid) == every_route(app)


def test_every_kind_of_action_with_every_role(owner, ada):
    def allowed(visitor):
        return {kind for kind in KINDS if visitor.act(kind).get("code") != "forbidden"}

    assert allowed(ada) == {"label", "flag", "undo", "redo"}
    assert allowed(owner) == set(KINDS)


def test_a_link_is_of_one_project_and_outlives_a_restart(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Project.create("jgcviz-projects/other", blobs()[0]) as other:
        link, uid = other.invite("Ada"), uid_of(other)
    secret = link.partition("token=")[2]
    files = filter(lambda one: one.is_file(), (tmp_path / "jgcviz-projects").rglob("*"))
    assert not [one for one in files if secret.encode() in one.read_bytes()]

    library = Library(project._workspace, is_lent=True)
    ada = Visitor(create_app(library, Access("another token")), project, link)
    assert ada.get("facts").status_code == 403
    assert ada.ask("GET", f"api/{uid}/facts").json["name"] == "other"
    assert uid_of(project) not in ada.ask("GET", "_dash-layout").text
    library.close()


def test_a_link_becomes_a_cookie_of_its_own_folder(app, project):
    http, link = app.server.test_client(), project.invite("Ada")
    door = link.partition("?")[0]
    assert http.get(f"/{link.replace('/?', '?')}").location.startswith(f"./{door[3:]}?token=")
    reply = http.get(f"/{link}")
    assert reply.location == "./"
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert "Path" not in reply.headers["Set-Cookie"]
    assert http.get(f"/{door}api/{uid_of(project)}/facts").status_code == 200
    assert http.get(f"/api/{uid_of(project)}/facts").status_code == 401


def test_a_new_link_ends_the_old_one_and_keeps_the_work(app, project, ada):
    ada.label(5, "c0")
    assert "invited already" in Visitor(app, project).post("team/invite", name="ADA").json["error"]
    assert ada.get("facts").status_code == 200
    renewed = Visitor(app, project, project.invite(" ada "), client="another")
    assert ada.get("facts").json["code"] == "unauthorized"
    assert "turned" in renewed.act("undo")
    assert project.team().name.tolist() == ["Ada"]


def test_no_link_works_on_a_server_that_needs_no_token(project):
    ada = Visitor(create_app(project, Access()), project, project.invite("Ada"))
    assert "not shared" in ada.get("facts").json["error"]


def test_damaged_invitations_let_nobody_in(project):
    link, folder = project.invite("Ada"), project.folder
    project.close()
    (folder / "people.json").write_text("[{")
    with Project.open(folder) as reopened:
        app = create_app(reopened, Access(TOKEN))
        assert Visitor(app, reopened, link).get("facts").status_code == 401
        assert "people.json" in Visitor(app, reopened).get("team").json["warning"]


def test_the_author_is_the_links(project, owner, ada):
    ada.label(5, "c0", author="Sam")
    owner.label(6, "c0", author="ADA")
    assert [given(project)[row][1] for row in (5, 6)] == ["Ada", "ADA (owner)"]
    owner.label(7, "c0", author="Sam")
    with pytest.raises(JgcvizError, match="has worked here as an owner"):
        project.invite("sam")


def test_an_annotator_undoes_only_their_own(project, owner, ada):
    owner.label(5, "c0")
    project.delete_class("c2", author="Ada")
    assert "refused" in ada.act("undo", author="")
    assert "refused" in ada.act("undo")
    assert 5 in given(project)


def test_an_annotator_cannot_use_up_the_numbers_of_anothers_tab(project, owner, ada):
    ada.label(5, "c0", seq=10**6)
    owner.label(6, "c0")
    assert {5, 6} <= given(project).keys()


def test_an_annotator_adds_no_class_and_removes_nobodys_work(app, project, owner, ada):
    bo = Visitor(app, project, project.invite("Bo"))
    bo.label(5, "c0")
    bo.act("flag", row=5, note="Odd")
    for result in (
        ada.label(6, "new"),
        ada.label(5, None),
        ada.label(0, None),
        ada.act("flag", row=5),
    ):
        assert result["code"] == "forbidden"
    assert "refused" not in bo.label(5, None)
    assert project.classes == ["c0", "c1", "c2"]


def test_the_owners_label_stands_and_a_dissent_waits_behind_it(project, owner, ada):
    owner.act("share_spot_checks", percent=0)
    owner.label([5, 6], "c0", author="Sam")
    assert "keeps the owner's label" in ada.label(5, "c1", reviewed=True)["news"]
    assert given(project)[5] == ("c0", "Sam")
    assert "Ada said c1" in project.review().set_index("id").reason["5"]
    assert ada.get("insights").json["review"] == []
    owner.act("undo", author="Sam")
    assert given(project)[5] == ("c1", "Ada")
    owner.act("redo", author="Sam")
    assert given(project)[5] == ("c0", "Sam")


def test_an_annotator_sees_no_truth_and_has_no_part_in_an_audit(project, owner, ada):
    drawn = [*map(int, project.start_audit(3, seed=0))]
    audit = owner.frame()["labels"]["audit"]["id"]
    tally = ada.frame()["labels"]
    assert (tally["audit"], tally["accuracy"], ada.get("facts").json["truth"]) == (
        None,
        None,
        False,
    )
    assert "truth" in owner.get("heatmaps").json["basis"]
    assert "truth" not in ada.get("heatmaps").json["basis"]
    ada.label(drawn[0], "c0", audit=audit)
    assert owner.frame()["labels"]["audit"]["done"] == []


def test_a_label_of_a_class_that_was_deleted_meanwhile_is_kept_as_a_flag(project, ada):
    project.delete_class("c2")
    result = ada.act("label", groups=[{"class": 2, "name": "c2", "rows": [5]}])
    assert "kept as a flag" in result["news"]
    assert project.classes == ["c0", "c1"]
    assert project.flags().iloc[0][["id", "author"]].tolist() == ["5", "Ada"]


def test_an_annotator_is_told_when_an_undo_meets_what_was_taken_back(project, ada):
    ada.label(5, "c0")
    project.take_back(labels_of="Ada")
    assert "taken that action back" in ada.act("undo", turns=1)["refused"]


def test_a_browser_is_told_of_a_dead_link_in_words(app):
    accept = {"Accept": "text/html,image/webp,application/signed-exchange;v=b3;q=0.7,*/*;q=0.8"}
    assert app.server.test_client().get("/as/a-b/", headers=accept).text.startswith("This link")
