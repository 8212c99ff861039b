"""Where an OpenAI-compatible server is, for the judge and the audio contestants alike."""

from urllib.parse import urlsplit


def base_address(url: str, key_variable: str) -> str:
    """The address under which its routes are. Settings get logged, so it may hold no secret."""
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError(f"must have no password or query; the key goes in {key_variable}")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address such as http://127.0.0.1:8080/v1")
    return url.rstrip("/").removesuffix("/chat/completions")
