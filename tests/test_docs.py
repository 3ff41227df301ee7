import re
import shlex
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest

from jgcviz.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
MANUAL = "\n".join(text for page, text in PAGES.items() if page != "README.md")
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)


def blocks(page, language):
    return [code for named, code in FENCE.findall(PAGES[page]) if named == language]


def command_lines():
    for page in PAGES:
        for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
            if found := re.match(r"\s*(?:\w+=\S+\s+)*(?:\S*/)?jgcviz\s+(.*)", line):
                yield pytest.param(found[1], id=f"{page}: {found[1].partition('#')[0].strip()}")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", PAGES[page]), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    """A page's examples run in order, and each may use the names of those before it."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for number, code in enumerate(blocks(page, "python"), 1):
        exec(compile(code, f"{page}, example {number}", "exec"), names)


@pytest.mark.parametrize("line", list(command_lines()))
def test_a_command_line_parses(line):
    name, *arguments = shlex.split(re.split(r"\s(?:[|>]|&&)\s", line)[0], comments=True)
    command, arguments = (main, [name]) if name[0] == "-" else (main.commands[name], arguments)
    try:
        command.make_context(name, arguments, **main.context_settings).close()
    except click.exceptions.Exit as stop:  # help or the version
        if stop.exit_code:
            raise


@pytest.mark.parametrize("name", main.commands)
def test_a_command_and_its_options_have_help_and_are_in_the_manual(name):
    command = main.commands[name]
    options = [option for option in command.params if isinstance(option, click.Option)]
    assert command.help
    assert not [option.name for option in options if not option.help]
    words = [f"jgcviz {name}", *(max(option.opts, key=len) for option in options)]
    assert not [word for word in words if not re.search(rf"{word}(?![\w-])", MANUAL)]


@pytest.mark.parametrize("page", PAGES)
def test_links_and_images_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", PAGES[page]))
    broken = []
    for link in map(urlsplit, re.findall(r'(?:\]\(|src=")([^\s)"]+)', prose)):
        if link.scheme:
            continue
        target = ((ROOT / page).parent / unquote(link.path or Path(page).name)).resolve()
        name = target.relative_to(ROOT.resolve()).as_posix()
        lacks_anchor = link.fragment and name in PAGES and link.fragment not in anchors(name)
        if lacks_anchor or not target.exists():
            broken.append(link.geturl())
    assert not broken


@pytest.mark.parametrize("page", [page for page in PAGES if re.search("tutorial|guides/", page)])
def test_the_buttons_that_a_guide_names_are_on_the_page(page):
    """Bold words that follow a verb such as "press", or lead to a menu, are a control's."""
    sources = [*ROOT.glob("assets/js/**/*.js"), *ROOT.glob("jgcviz/web/**/*.py")]
    code = "".join(path.read_text("utf-8") for path in sources)
    named = re.findall(r"(?i)(?:press|choose|click|box|tab|under)\s+\*\*([^*]+)\*\*", PAGES[page])
    assert not [name for name in named if name.removeprefix("+ New ") not in code]


def test_every_page_can_be_reached_from_the_contents():
    listed = {f"docs/{link}" for link in re.findall(r"\]\(([^)#]+)", PAGES["docs/README.md"])}
    assert set(PAGES) - listed == {"README.md", "docs/README.md"}
