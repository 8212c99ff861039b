"""`podium serve`."""

from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import warn
from podium.cli.site.data import DATA_OPTION, DEFAULT_DATA, open_site, require_server


def serve(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Competitions to load first.")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Run the sample competitions.")] = False,
    data: Annotated[Path | None, DATA_OPTION] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8000,
    worker: Annotated[bool, typer.Option(help="Also run a worker.")] = True,
) -> None:
    """Run the whole competition site."""
    require_server()
    from podium.server.operations.serving import listen, run_site

    folder = data or (Path("podium-demo-data") if demo else DEFAULT_DATA)
    with listen(host, port) as listener, open_site(folder, new=True):
        from podium.server.operations.demo import set_up_demo
        from podium.server.organiser.loading import load

        for file in files or ():
            print(*load(file, warn=warn), sep="\n")
        for line in set_up_demo(pack_player=_pack_player) if demo else ():
            print(line)
        run_site(listener, with_worker=worker)


def _pack_player(archive: Path) -> None:
    from podium.players.packing import entries

    entries.pack(archive)
