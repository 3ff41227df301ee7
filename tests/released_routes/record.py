"""Record the replies of a release to `script.steps`. Never change a recording; add another.

In an empty folder, with the release's code unpacked in RELEASE and this checkout in CHECKOUT:

    PYTHONPATH=RELEASE:CHECKOUT/tests python -m released_routes.record \\
        CHECKOUT/tests/fixtures/routes_of_COMMIT.json
"""

import json
import sys
from pathlib import Path

from released_routes import script
from released_routes.comparison import shortened
from released_routes.conversation import conversation_about

_WIDTH = 140


def record():
    with conversation_about(script.TABLE, script.OPTIONS) as conversation:
        steps = [
            step | {"reply": shortened(conversation.reply_to(step), step.get("free", ()))}
            for step in script.steps()
        ]
    return {"table": script.TABLE, "options": script.OPTIONS, "steps": steps}


def readable(value, depth=0):
    """JSON, with whatever is short, and every list of numbers, on one line."""
    text = json.dumps(value)
    is_numbers = isinstance(value, list) and all(isinstance(one, int | float) for one in value)
    if len(text) + depth <= _WIDTH or is_numbers or not isinstance(value, dict | list):
        return text
    if isinstance(value, dict):
        items = [f"{json.dumps(name)}: {readable(one, depth + 1)}" for name, one in value.items()]
    else:
        items = [readable(one, depth + 1) for one in value]
    lines = ",\n".join(" " * (depth + 1) + item for item in items)
    return f"{text[0]}\n{lines}\n{' ' * depth}{text[-1]}"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(readable(record()) + "\n", "utf-8")
