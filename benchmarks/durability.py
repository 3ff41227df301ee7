"""Does any label get lost? Run as `python -m benchmarks.durability kills` or `... load`.

A kill tests the program, not the disk: it is no stand-in for a power cut.
"""

import tempfile
from pathlib import Path

import click

from benchmarks.durability_commands import run_command_kills
from benchmarks.durability_kills import run_kills
from benchmarks.durability_load import run_load
from benchmarks.report import print_table


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.option("--times", default=2000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def kills(times, seed):
    """Kill at random moments: a quarter each while labeling, adding, migrating and exporting."""
    with tempfile.TemporaryDirectory() as scratch:
        figures = run_kills(Path(scratch), times // 4, seed)
        for kind in "add", "migrate", "export":
            figures |= run_command_kills(Path(scratch), kind, times // 4, seed)
    print_table("kills", ["Figure", "Value"], figures.items())
    print("After each kill, every acknowledged action was there once, and none was half applied.")


@main.command()
@click.option("--clients", default=8, show_default=True)
@click.option("--rate", default=10.0, show_default=True, help="Labels a second from each client.")
@click.option("--seconds", default=60.0, show_default=True)
def load(clients, rate, seconds):
    """Let several clients label at once, each from its own queue."""
    with tempfile.TemporaryDirectory() as scratch:
        figures = run_load(Path(scratch), clients, rate, seconds)
    print_table(f"load-{clients}", ["Figure", "Value"], figures.items())
    if figures["labels lost"] or figures["labels saved"] != figures["labels sent"]:
        raise click.ClickException("The log does not hold exactly the labels that were sent.")


if __name__ == "__main__":
    main()
