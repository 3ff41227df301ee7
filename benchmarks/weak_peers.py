"""What a user would script to mend a column of guesses. Each peer gets the answers so far, and
gives every row a class and a sureness, the least of which is asked next."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

BATCH, MARKS = 10, (0, 25, 50, 100, 200)


class Peers:
    def __init__(self, points, guesses, confidence, truth):
        self._points, self._truth, self._width = points, truth, truth.max() + 1
        self._said = np.eye(self._width + 1)[guesses, :-1]
        self._guesses = np.where(guesses < 0, self._said.sum(axis=0).argmax(), guesses)
        self._confidence, self._by_cleanlab = confidence, {}

    def curves(self, loss):
        peers = {
            "the guesses, least confident first": lambda _: (self._guesses, self._confidence),
            "the guesses, in cleanlab's order": lambda at: (self._guesses, self._cleanlab(at)[1]),
            "cleanlab's corrections": self._cleanlab,
            "a regression on the answers": lambda at: self._from_answers(at, 0),
            "the same, with the guess as a feature": lambda at: self._from_answers(at, 1),
            "a regression on guesses and answers": self._from_both,
        }
        return {name: self._curve(peer, loss) for name, peer in peers.items()}

    def _curve(self, peer, loss):
        is_asked, losses = np.zeros(len(self._truth), bool), []
        tie_break = np.random.default_rng(0).random(len(is_asked))
        classes, sureness = peer(is_asked)
        for mark in MARKS:
            while (lacking := mark - is_asked.sum()) > 0:
                order = np.lexsort((tie_break, sureness, is_asked))
                is_asked[order[: min(BATCH, lacking)]] = True
                classes, sureness = peer(is_asked)
            losses.append(loss(np.where(is_asked, self._truth, classes)))
        return losses

    def _mended(self, is_asked):
        return np.where(is_asked, self._truth, self._guesses)

    def _from_answers(self, is_asked, guess_weight):
        if len(set(self._truth[is_asked])) < 2:
            return self._guesses, np.zeros(len(is_asked))
        points = np.hstack([self._points, guess_weight * self._said * self._confidence[:, None]])
        model = LogisticRegression(C=100, class_weight="balanced", max_iter=300)
        return _with_margins(model.fit(points[is_asked], self._truth[is_asked]), points)

    def _from_both(self, is_asked):
        points = np.hstack([self._points, 0.1 * self._said])
        model = LogisticRegression(class_weight="balanced", max_iter=300)
        return _with_margins(model.fit(points, self._mended(is_asked), 1 + 9 * is_asked), points)

    def _cleanlab(self, is_asked):
        from cleanlab.filter import find_label_issues

        if (key := is_asked.tobytes()) not in self._by_cleanlab:
            classes, labels = np.unique(self._mended(is_asked), return_inverse=True)
            model = LogisticRegression(C=10, max_iter=300)
            shares = cross_val_predict(model, self._points, labels, method="predict_proba")
            mended = np.where(find_label_issues(labels, shares, n_jobs=1), shares.argmax(1), labels)
            self._by_cleanlab[key] = classes[mended], shares[np.arange(len(labels)), labels]
        return self._by_cleanlab[key]


def _with_margins(model, points):
    shares = np.sort(model.predict_proba(points), axis=1)
    return model.predict(points), shares[:, -1] - shares[:, -2]
