"""Files from the Hugging Face hub. They are kept in the hub client's own cache."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from podium import extras
from podium.files import quote
from podium.models.checkpoint import ModelError


class Repository(NamedTuple):
    """A repository at one commit. `files` gives each one's size, or 0 if the hub does not say."""

    commit: str
    files: dict[str, int]


def describe(name: str, revision: str | None = None) -> Repository:
    """What a branch, a tag or a commit holds now. The default is the main branch."""
    with _asking_for(name):
        from huggingface_hub import model_info

        found = model_info(name, revision=revision, files_metadata=True)
    return Repository(found.sha or "", {f.rfilename: f.size or 0 for f in found.siblings or ()})


def download(
    name: str, patterns: Sequence[str], *, ignored: Sequence[str] = (), revision: str | None = None
) -> Path:
    """Fetch the files that match, and return their folder, which may hold others from before."""
    with _asking_for(name):
        from huggingface_hub import snapshot_download

        allow, ignore = list(patterns), list(ignored)
        return Path(
            snapshot_download(name, revision=revision, allow_patterns=allow, ignore_patterns=ignore)
        )


@contextmanager
def _asking_for(name: str) -> Iterator[None]:
    extras.require("hub", "Downloading from the Hugging Face hub")
    try:
        yield
    except Exception as error:  # The hub's client has many, with no one base class.
        # After a failed request, the first line is the status and the next says what it means.
        cause = " ".join([line for line in str(error).splitlines() if line.strip()][:2])
        raise ModelError(f"the hub has not given {quote(name, 200)}: {cause}") from error
