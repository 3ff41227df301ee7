"""Where the page's assets and the demo sets are, in a wheel or in a checkout."""

from pathlib import Path

from jgcviz.errors import JgcvizError


def bundled_folder(name: str) -> Path:
    package = Path(__file__).resolve().parent
    for folder in package / "_bundled" / name, package.parent / name:
        if folder.is_dir():
            return folder
    raise JgcvizError(f"This installation of jgcviz lacks its {name} folder. Install it again.")
