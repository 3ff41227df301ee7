"""What a set is made from, and the layout that the sets of one kind share."""

from dataclasses import dataclass

MOST_ROWS = 2000


@dataclass(frozen=True)
class Recipe:
    credit: str  # the labels are these people's work
    source: object  # a `Package` or a `Repository`
    write: object  # takes the path to write, and the source's files

    def build(self, path, sources_folder):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.write(path, self.source.open(sources_folder))


def copy_of(name):
    return lambda path, files: path.write_bytes(files.read(name))


def table_of(read, *arguments, most=MOST_ROWS):
    """Writes a random part of the table that ``read`` gives, with `id` first and `truth` last."""

    def write(path, files):
        table = random_rows(read(files, *arguments), most)
        table.insert(0, "id", [f"r{row:04}" for row in range(len(table))])
        table["truth"] = table.pop("truth")
        table.to_csv(path, index=False, lineterminator="\n")

    return write


def random_rows(table, most):
    return table.sample(min(len(table), most), random_state=0)
