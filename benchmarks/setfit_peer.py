"""SetFit (Tunstall and others) on the sets of texts, at 100 and 300 labels.

python -m benchmarks.setfit_peer --data FOLDER

SetFit has no queue, so it gets the labels that logistic regression on both encoders asked for
from seed 0. It tunes all-MiniLM-L6-v2 for one epoch with num_iterations=5, which is ten pairs a
label. That cap makes it affordable on one CPU core: the paper has 20, and the package's default
is every pair. Its head balances the classes, as the other logistic regressions do.
"""

import argparse
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.peers import require, require_files
from benchmarks.processes import RESULTS, Job, run_jobs
from benchmarks.real_work_peers import TEXT_ENCODERS, learner
from benchmarks.real_work_protocol import EVERY_SET, curve, load_set, loss

# Not the protocol's own name, or a mean of two marks would be taken for one of four.
PROTOCOL, MARKS = "real work at 100 and 300", (100, 300)
TEXTS = (
    *("requests", "programming", "finance", "moderation"),
    *("banking", "questions", "subjectivity", "news"),
)
_ASKER, _SEED, _ITERATIONS = "logistic regression, both encoders", 0, 5


def _predicted(texts, labeled, classes):
    from datasets import Dataset  # late, as these take long to import
    from setfit import SetFitModel, Trainer, TrainingArguments

    head = {"class_weight": "balanced"}
    model = SetFitModel.from_pretrained(TEXT_ENCODERS[0], head_params=head, device="cpu")
    examples = Dataset.from_dict({"text": texts[labeled].tolist(), "label": classes.tolist()})
    arguments = TrainingArguments(
        num_iterations=_ITERATIONS,
        seed=_SEED,
        save_strategy="no",
        report_to="none",
        show_progress_bar=False,
    )
    with TemporaryDirectory() as scratch, chdir(scratch):  # the trainer makes a folder
        Trainer(model, arguments, examples).train()
    return np.asarray(model.predict(texts.tolist()))


def setfit_result(data, name):
    (_, table, truth), asked = load_set(data, name), {}

    def note(mark, labeled):
        asked[mark] = labeled.copy()

    curve(learner(data, name, _ASKER), truth, _SEED, note)
    losses = [
        loss(truth, labeled, _predicted(table.text, labeled, truth[labeled]))
        for labeled in map(asked.get, MARKS)
    ]
    return {"losses": np.round(losses, 3).tolist()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, required=True, help="as built by benchmarks.sets")
    add("--sets", nargs="+", choices=TEXTS, default=TEXTS, help="only these sets")
    add("--jobs", type=int, default=2, help="processes, of one thread each")
    add("--results", type=Path, default=RESULTS / "peers_setfit.jsonl", help="to resume from")
    options = parser.parse_args()
    require("setfit")
    require_files(options.data, [EVERY_SET[name] for name in options.sets])
    jobs = {
        (PROTOCOL, name, "SetFit"): Job(setfit_result, (options.data, name))
        for name in options.sets
    }
    run_jobs(jobs, options.jobs, options.results)


if __name__ == "__main__":
    main()
