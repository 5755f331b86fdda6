"""Tells a host under `--watch` which files of the author's own the plugin has imported."""

from __future__ import annotations

import sys
from pathlib import Path

from .control import Host, HostError


def _own_files() -> list[str]:
    import sysconfig  # only now, to keep the start of an unwatched plugin quick

    foreign = [Path(__file__).resolve().parent, Path(sysconfig.get_path("stdlib")).resolve()]
    # Through `vars`, since a lazy module may import something for any attribute that is read.
    modules = [each for each in list(sys.modules.values()) if isinstance(each, type(sys))]
    names = [vars(module).get("__file__") for module in modules]
    return sorted(
        str(path)
        for path in {Path(name).resolve() for name in names if isinstance(name, str)}
        if {"site-packages", "dist-packages"}.isdisjoint(path.parts)
        and not any(map(path.is_relative_to, foreign))
    )


class Imports:
    def __init__(self) -> None:
        self._module_count = 0

    async def tell(self, host: Host, name: str) -> None:
        """Does nothing unless something was imported since the last time."""
        if len(sys.modules) == self._module_count:
            return
        files = _own_files()
        self._module_count = len(sys.modules)
        try:
            await host.watch_files(name=name, files=files)
        except HostError as error:
            print(f"its imports are not watched: {error}", file=sys.stderr)
