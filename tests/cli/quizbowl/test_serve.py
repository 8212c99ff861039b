import re
import socket
import subprocess
import sys

from podium import samples


def test_serve_speaks_the_protocol_that_play_uses(podium, tmp_path):
    command = [sys.executable, "-m", "podium", "quizbowl", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127.0.0.1:\d+", server.stderr.readline())[0]
            play = ["quizbowl", "play", "--questions", samples.PACKET, "--system", url, "--json"]
            assert podium(*play, "--out", tmp_path / "run").json["failures"] == {}
        finally:
            server.terminate()


def test_a_port_that_is_taken_is_named(podium):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = podium("quizbowl", "serve", "--port", port := taken.getsockname()[1])
    assert (outcome.status, f"cannot listen on 127.0.0.1:{port}" in outcome.err) == (2, True)
