"""`hf:NAME`, through the hub's real client and a small server that speaks the hub's protocol."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from podium.arena.artifacts.hub import entry_files
from tests.arena.builders import manifest, results, write_entry

FIRST, SECOND = "a" * 40, "b" * 40
CONFIG = json.dumps({"custom_pipelines": {"quizbowl-tossup": {}}}).encode()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        path = unquote(self.path.partition("?")[0])
        asked = re.fullmatch(r"(?:/api/models)?/team/bot(?:/(\w+)/(\w+)/?(.*))?", path)
        route, revision, file = asked.groups() if asked else (None, "none", None)
        commit = self.server.branches.get(revision or "main", revision)
        files = self.server.commits.get(commit)
        if files is None:
            body = b"{}"
        elif route == "resolve":
            body = files[file]
            self.server.fetched.add(file)
        elif route == "tree":
            listed = [
                {"type": "file", "path": name, "size": len(data), "oid": _hash(data)}
                for name, data in files.items()
            ]
            body = json.dumps(listed).encode()
        else:
            siblings = [{"rfilename": name, "size": len(data)} for name, data in files.items()]
            body = json.dumps({"id": "team/bot", "sha": commit, "siblings": siblings}).encode()
        self.send_response(404 if files is None else 200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", _hash(body))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


def _hash(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.commits, server.branches, server.fetched = {}, {"main": FIRST}, set()
        url = f"http://127.0.0.1:{server.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", url)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def answering(answer, folder):
    """The files of an entry that finds its answer by way of its own name on the hub."""
    own = "os.environ['HF_HUB_CACHE'] + '/models--team--bot/snapshots/' + '0' * 40"
    write_entry(folder, f"return {{'answer': open({own} + '/data/[a].txt').read()}}")
    return {file.name: file.read_bytes() for file in folder.iterdir()} | {"data/[a].txt": answer}


def test_a_resumed_run_keeps_its_commit_after_the_branch_moves(hub, bwrap, podium, jsonl, tmp_path):
    hub.commits = {
        FIRST: answering(b"old", tmp_path / "a"),
        SECOND: answering(b"new", tmp_path / "b"),
    }
    questions = jsonl("q.jsonl", [{"qid": n, "question": "Who?", "answer": "Ada"} for n in (1, 2)])

    def play(system, out, *more):
        return podium(
            "quizbowl", "play", "--questions", questions, "--system", system, "--out", out, *more
        )

    assert play("hf:team/bot", "run", "--stop-after", 1).status == 0
    hub.branches["main"] = SECOND
    assert "another system" in play(f"hf:team/bot@{SECOND}", "run").err
    assert play("hf:team/bot", "run").status == play("hf:team/bot", "later").status == 0
    assert manifest(tmp_path / "run")["system"]["address"] == f"hf:team/bot@{FIRST}"
    assert (results(tmp_path / "run"), results(tmp_path / "later")) == (
        [["old"]] * 2,
        [["new"]] * 2,
    )


def test_only_a_pipelines_own_files_are_fetched_and_counted(hub, podium, tmp_path):
    own = {"config.json": CONFIG, "model.safetensors": b"w" * 50, "facts/a.bin": b"facts"}
    others = dict.fromkeys((".gitattributes", "onnx/model.onnx", "pytorch_model.bin"), b"x")
    hub.commits, hub.branches = {SECOND: own | others}, {"v2": SECOND}
    (tmp_path / "base").mkdir()
    (tmp_path / "base/w").write_bytes(b"1234")
    command = ("quizbowl", "size", "hf:team/bot@v2", "--base-model", "acme/base=base", "--json")
    size = podium(*command).json

    assert size["size_bytes"] == sum(len(n) + len(data) for n, data in own.items()) + 5 + 10**8
    assert (size["name"], size["revision"], hub.fetched) == ("bot", SECOND, set(own))


@pytest.mark.parametrize(
    ("files", "dropped"),
    [
        (["pytorch_model.bin", "tf_model.h5", "flax_model.msgpack"], 2),
        (["model.safetensors.index.json", "pytorch_model-00001-of-00002.bin"], 1),
        (["data/optimizer.pt", "optimizer.pt", "checkpoint-500/model.safetensors"], 2),
        (["podium.toml", "onnx/model.onnx", "model.safetensors", "pytorch_model.bin"], 0),
    ],
)
def test_a_file_that_the_entry_may_need_is_kept(files, dropped):
    assert entry_files(files) == sorted(files[: len(files) - dropped])


@pytest.mark.parametrize(
    ("reference", "files", "cause"),
    [
        ("hf:team/gone", {}, "the hub has not given 'team/gone'"),
        ("hf:team/bot@v9", {}, "the hub has not given"),
        ("hf:../bot", {}, "should be hf:OWNER/NAME"),
        ("hf:team/bot", {}, "has neither a config.json nor a podium.toml"),
        ("hf:team/bot", {"config.json": b"{}"}, "hf:team/bot/config.json: `custom_pipelines`"),
        ("hf:team/bot", {"config.json": CONFIG, "../out": b""}, "leaves the repository"),
    ],
)
def test_what_cannot_play_is_refused_before_its_weights_are_fetched(
    hub, podium, reference, files, cause
):
    hub.commits = {FIRST: files | {"model.safetensors": b"w"}}
    outcome = podium("quizbowl", "size", reference)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    assert "model.safetensors" not in hub.fetched
