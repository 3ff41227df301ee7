"""Replay a recording in the working folder, and print each way in which a reply has changed."""

import json
import sys
from pathlib import Path

from released_routes.comparison import differences
from released_routes.conversation import conversation_about


def replay(recording):
    with conversation_about(recording["table"], recording["options"]) as conversation:
        for number, step in enumerate(recording["steps"]):
            reply = conversation.reply_to(step)
            for line in dict.fromkeys(differences(step["reply"], reply, step.get("free", ()))):
                print(f"Step {number}, {step['request']}: {line}", flush=True)
    print("Replayed.", flush=True)


if __name__ == "__main__":
    replay(json.loads(Path(sys.argv[1]).read_text("utf-8")))
