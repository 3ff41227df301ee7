"""Build the benchmarks' sets from their public sources, with pip and git.

python -m benchmarks.sets FOLDER [NAME...] [--sources DIR]
"""

import argparse
from pathlib import Path, PurePosixPath

from benchmarks.sets import files, guessed, photos, screened, tables, tagged, texts, views

RECIPES = {
    path: recipe
    for kind in (tables, texts, photos, views, files, guessed, tagged, screened)
    for path, recipe in kind.RECIPES.items()
}


def paths_named(name, recipes):
    """A name is that of a folder (fresh), of a set (banking) or of both (real-work/banking)."""
    return [
        str(path)
        for path in map(PurePosixPath, recipes)
        if name in (path.parent.name, path.stem, str(path.with_suffix("")))
    ]


def main(arguments=None, recipes=RECIPES):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folder", type=Path, help="where to build; the benchmarks take it as --data")
    add("names", nargs="*", metavar="NAME", help="only these sets, or folders of sets")
    add("--sources", type=Path, metavar="DIR", help="keeps the downloads; FOLDER/sources if unset")
    options = parser.parse_args(arguments)
    chosen = {name: paths_named(name, recipes) for name in options.names}
    if unknown := [name for name, paths in chosen.items() if not paths]:
        parser.error(f"There is no set {', '.join(unknown)}.")
    sources = options.sources or options.folder / "sources"
    sources.mkdir(parents=True, exist_ok=True)
    for path in [path for paths in chosen.values() for path in paths] or recipes:
        recipes[path].build(options.folder / path, sources)
        print(f"{path}: {recipes[path].credit}", flush=True)


if __name__ == "__main__":
    main()
