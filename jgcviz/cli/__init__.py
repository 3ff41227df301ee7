"""The command line: one module a command. Each loads the heavy libraries only when it runs."""

import gc
from typing import Any

import click

from jgcviz.cli.add import add
from jgcviz.cli.ask_llm import ask_llm
from jgcviz.cli.demo import demo
from jgcviz.cli.export import export
from jgcviz.cli.inspect import inspect
from jgcviz.cli.predict import predict
from jgcviz.cli.propagate import propagate
from jgcviz.cli.recover import recover
from jgcviz.cli.serve import serve
from jgcviz.cli.serve_predictions import serve_predictions
from jgcviz.cli.study import study
from jgcviz.errors import JgcvizError, cause_of

_OBJECTS_A_COLLECTION = 50_000  # at Python's usual 700, collecting takes a tenth of the imports


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except JgcvizError as error:
            message = str(error)
        except click.UsageError as error:
            message = error.format_message()
        except BrokenPipeError:
            raise  # click ends quietly, as after `| head`
        except OSError as error:
            message = f"{error.filename or 'A file'} cannot be used: {cause_of(error)}."
        except MemoryError:
            message = "There is not enough memory for this data. Nothing was lost."
        click.echo(f"Error: {message}", err=True)
        raise click.exceptions.Exit(2)


@click.group(
    cls=_Commands,
    commands=[
        demo,
        serve,
        add,
        ask_llm,
        inspect,
        propagate,
        export,
        predict,
        serve_predictions,
        study,
        recover,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="jgcviz")
def main() -> None:
    """Label a data set with as few human labels as possible."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
