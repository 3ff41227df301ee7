"""The WSGI entry, ``server``. It serves the project in JGCVIZ_PROJECT, or else the demo."""

import os

from jgcviz.cli import main

folder = os.environ.get("JGCVIZ_PROJECT")
if __name__ == "__main__":
    main(["serve", folder] if folder else ["demo"])
else:
    from jgcviz.cli.hosting import wsgi_application

    server = wsgi_application(folder)
