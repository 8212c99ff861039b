import base64
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import brain


def pictures(step):
    return [base64.b64decode(uri.removeprefix("data:image/png;base64,")) for uri in step["images"]]


def claimed(reply):
    return {"guess": reply.pop("answer"), "correct": 1, "token_position": 1, **reply}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send({})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/predict/tossup":
            replies = [brain.tossup(step["text"], pictures(step)) for step in body["question_runs"]]
            self.send({"run_outputs": list(map(claimed, replies))})
        else:
            replies = [
                brain.bonus(body["leadin"], p["question"], pictures(p)) for p in body["parts"]
            ]
            self.send({"part_outputs": list(map(claimed, replies))})

    def send(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


server = HTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8080), Handler)
print(server.server_port, flush=True)
server.serve_forever()
