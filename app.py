"""The WSGI entry, ``server``. It serves the project in JGCVIZ_PROJECT, or else the demo."""

import os

from jgcviz import Project
from jgcviz.cli import main
from jgcviz.service.opening import open_demo
from jgcviz.web.app import create_app

folder = os.environ.get("JGCVIZ_PROJECT")
if __name__ == "__main__":
    main(["serve", folder] if folder else ["demo"])
else:
    server = create_app(Project.open(folder) if folder else open_demo("digits")).server
