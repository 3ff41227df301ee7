from pathlib import Path

import click

from jgcviz.cli import options


@click.command("ask-llm")
@click.argument("project", type=options.PATH)
@click.option("--url", required=True, help="The server, such as http://localhost:11434/v1.")
@click.option("--model", required=True, help="The model's name on that server.")
@click.option("--limit", type=int, help="At most so many samples, chosen where they help most.")
@click.option("--dry-run", is_flag=True, help="Only show what would be sent, with the prompt.")
def ask_llm(project: Path, url: str, model: str, limit: int | None, dry_run: bool) -> None:
    """Add a language model's answers as weak labels. Run it again to resume.

    Any OpenAI-compatible server will do. Its key, if it needs one, goes in JGCVIZ_LLM_KEY.
    """
    from jgcviz.project import Project

    with Project.open(project, read_only=dry_run) as opened:
        planned = opened.preview_llm(url, model, limit=limit)
        options.say([planned.summary])
        if dry_run:
            click.echo("\n".join(map(options.printable, planned.prompt.splitlines())))
            return
        try:
            options.say([str(opened.ask_llm(url, model, limit=limit))])
        except KeyboardInterrupt:
            options.say(["Stopped. The answers so far are saved, and the same command resumes."])
            raise click.exceptions.Exit(130) from None
