from contextlib import closing
from pathlib import Path

import click

from jgcviz.cli import options
from jgcviz.cli.hosting import local_name, stop_on_terminate


@click.command("serve-predictions")
@click.argument("source", type=options.PATH, metavar="CLASSIFIER|PROJECT")
@options.listening
def serve_predictions(
    source: Path, host: str, port: int | None, allow_host: tuple[str, ...], prefix: str
) -> None:
    """Predict over HTTP, with a saved classifier or a project that is still being labeled."""
    from jgcviz.core.prediction.served import Served
    from jgcviz.web.guard import Access
    from jgcviz.web.server import serve
    from jgcviz.web.v1.predicting import prediction_app

    access = Access.for_address(host, allow_host)

    def announce(bound_port: int) -> None:
        url = f"http://{local_name(host)}:{bound_port}{prefix}/v1/predictions"
        click.echo(f"Post samples to {url} (Ctrl+C stops it)")
        if access.token:
            click.echo(f"Send the header  Authorization: Bearer {access.token}")

    stop_on_terminate()
    with closing(Served(source)) as served:
        serve(prediction_app(served, access), host, port, prefix, announce)
