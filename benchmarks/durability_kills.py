"""Kill the server while it saves, and compare what is left with what it acknowledged."""

import random
import shutil
import sys
import threading
from collections import Counter
from contextlib import closing

from benchmarks.durability_server import CLASSES, Server, create_project, logged_actions
from jgcviz.store.folder import ProjectFolder

SAMPLES = 150
LONGEST_LIFE = 0.08  # seconds from the first acknowledgement to the kill
_ODDS = {"one": 8, "many": 4, "add": 2, "rename": 1, "merge": 1, "delete": 1, "undo": 3}


class Script:
    """Random valid actions, and the state that each must leave, worked out with plain dicts."""

    def __init__(self, seed):
        self._rng, self._next_class = random.Random(seed), len(CLASSES)
        self._history = [(dict(enumerate(CLASSES)), {row: row for row in range(len(CLASSES))})]
        self.actions, self.states = [], [self._history[0]]  # states[n] follows n actions

    def extend(self):
        [kind] = self._rng.choices(list(_ODDS), list(_ODDS.values()))
        if kind == "undo" and len(self._history) > 1:
            self._history.pop()
            action = {"kind": "undo"}
        else:
            names, labels = map(dict, self._history[-1])
            action = self._change(kind, names, labels)
            self._history.append((names, {r: c for r, c in labels.items() if c in names}))
        self.actions.append(action | {"client": "page", "seq": len(self.states)})
        self.states.append(self._history[-1])

    def _change(self, kind, names, labels):
        rng, fresh = self._rng, f"class {len(self.states)}"
        one, other = rng.sample(list(names), 2)
        if kind == "add" and len(names) < 8:
            names[self._next_class] = fresh
            self._next_class += 1
            return {"kind": "add_class", "name": fresh}
        if kind == "rename":
            names[one] = fresh
            return {"kind": "rename_class", "class": one, "name": fresh}
        if kind == "merge" and len(names) > 2:
            del names[one]
            labels.update({row: other for row, given in labels.items() if given == one})
            return {"kind": "rename_class", "class": one, "name": names[other]}
        if kind == "delete" and len(names) > 2:
            del names[one]
            return {"kind": "delete_class", "class": one}
        rows = rng.sample(range(SAMPLES), rng.randint(2, 60) if kind == "many" else 1)
        groups = {one: rows[::2], other: rows[1::2]}
        labels.update({row: given for given, group in groups.items() for row in group})
        return {"kind": "label", "groups": [{"class": c, "rows": r} for c, r in groups.items()]}


def run_kills(scratch, kills, seed=0):
    """The figures, by name. Raises at the first action that is lost, doubled or half applied."""
    folder, script, rng = scratch / "project", Script(seed), random.Random(seed)
    uid, acknowledged, figures = create_project(folder, SAMPLES, seed), 0, Counter()
    for _ in range(kills):
        with closing(Server(folder, uid)) as server:
            acknowledged = _label_until_killed(server, script, acknowledged, rng)
        saved = check(folder, script, acknowledged)
        figures["kills"] += 1
        print(f"Kill {figures['kills']}: {saved} actions are whole.", file=sys.stderr)
        figures["actions saved but not acknowledged, and sent again"] += saved - acknowledged
        figures["actions not yet saved, and sent again"] += len(script.actions) - saved
    with closing(Server(folder, uid)) as server:
        acknowledged += _deliver(server, script.actions[acknowledged:])
    saved = check(folder, script, acknowledged)
    return {**figures, "actions sent": len(script.actions), "actions saved": saved}


def check(folder, script, acknowledged):
    """Returns how many actions are saved."""
    # On a copy, so that recovering from the kill is left to the next server.
    copy = shutil.copytree(folder, folder.with_name("copy"))
    with closing(ProjectFolder(copy, writable=False)) as opened:
        labels = opened.book.labels
    numbers = [seq for _, seq, _, _ in logged_actions(copy)]
    shutil.rmtree(copy)
    if numbers != list(range(1, len(numbers) + 1)):
        raise RuntimeError("An action is missing, doubled or out of order.")
    if len(numbers) < acknowledged:
        raise RuntimeError(f"{acknowledged - len(numbers)} acknowledged actions are lost.")
    names = labels.classes.names
    given = {row: class_id for row, class_id in enumerate(labels.of_row.tolist()) if class_id >= 0}
    if (names, given) != script.states[len(numbers)]:
        raise RuntimeError(f"The labels are not those that {len(numbers)} whole actions leave.")
    return len(numbers)


def _label_until_killed(server, script, acknowledged, rng):
    killer = threading.Timer(rng.uniform(0, LONGEST_LIFE), server.kill)
    server.frame(client="page", space="labels")  # sets the solver going, as a page does
    script.extend()
    acknowledged += _deliver(server, script.actions[acknowledged:])
    killer.start()
    try:
        while True:
            for _ in range(1 + acknowledged % 4):
                script.extend()
            acknowledged += _deliver(server, script.actions[acknowledged:])
    except OSError:
        return acknowledged
    finally:
        killer.join()


def _deliver(server, actions):
    reply = server.post("actions", actions=actions)
    if "error" in reply or any("refused" in result for result in reply["results"]):
        raise RuntimeError(f"A valid action was not taken: {reply}")
    return len(reply["results"])
