"""Build the benchmarks' sets from their public sources, with pip and git.

python -m benchmarks.sets FOLDER [NAME...] [--sources DIR]
"""

import argparse
from pathlib import Path, PurePosixPath

from benchmarks.sets import photos, tables, texts

RECIPES = tables.RECIPES | texts.RECIPES | photos.RECIPES


def files_named(name, recipes):
    """A name is that of a folder (fresh), of a set (banking) or of both (real-work/banking)."""
    return [
        str(file)
        for file in map(PurePosixPath, recipes)
        if name in (file.parent.name, file.stem, str(file.with_suffix("")))
    ]


def main(arguments=None, recipes=RECIPES):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("folder", type=Path, help="where to build; the benchmarks take it as --data")
    add("names", nargs="*", metavar="NAME", help="only these sets, or folders of sets")
    add("--sources", type=Path, metavar="DIR", help="keeps the downloads; FOLDER/sources if unset")
    options = parser.parse_args(arguments)
    chosen = {name: files_named(name, recipes) for name in options.names}
    if unknown := [name for name, files in chosen.items() if not files]:
        parser.error(f"There is no set {', '.join(unknown)}.")
    sources = options.sources or options.folder / "sources"
    sources.mkdir(parents=True, exist_ok=True)
    for file in [file for files in chosen.values() for file in files] or recipes:
        recipes[file].build(options.folder / file, sources)
        print(f"{file}: {recipes[file].credit}", flush=True)


if __name__ == "__main__":
    main()
