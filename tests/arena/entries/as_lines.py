import json
import sys
from pathlib import Path

import brain

for line in sys.stdin:
    request = json.loads(line)
    pictures = [Path(path).read_bytes() for path in request["images"]]
    if request["type"] == "tossup":
        reply = brain.tossup(request["question_text"], pictures)
        reply["commit"] = "commit" if reply.pop("buzz") else "do_not_commit"
    else:
        reply = brain.bonus(request["leadin"], request["part"], pictures)
    print(json.dumps(reply))
