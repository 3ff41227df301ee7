"""Replay a recording in the working folder, and print each way in which a reply has changed."""

import json
import sys
from pathlib import Path

from released_routes.comparison import differences
from released_routes.conversation import conversation_about


def corrected(step):
    """Release 33d1366 left the three imported labels, rows 0 to 2, out of its audits."""
    if step["request"].endswith("/audit") and step.get("json", {}).get("size") in (28, 29):
        return step | {"json": step["json"] | {"size": step["json"]["size"] + 3}}
    if step["request"].endswith("/find") and step["reply"].get("body") == [0, 1, 2, 3, 4, 5, 6, 8]:
        return step | {"reply": step["reply"] | {"body": [3, 4, 5, 6, 8]}}
    return step


def replay(recording):
    with conversation_about(recording["table"], recording["options"]) as conversation:
        for number, step in enumerate(map(corrected, recording["steps"])):
            reply = conversation.reply_to(step)
            for line in dict.fromkeys(differences(step["reply"], reply, step.get("free", ()))):
                print(f"Step {number}, {step['request']}: {line}", flush=True)
    print("Replayed.", flush=True)


if __name__ == "__main__":
    replay(json.loads(Path(sys.argv[1]).read_text("utf-8")))
