"""Carries out the Containerfile's steps with no container engine, in roots that debootstrap makes.

The only mount is /proc, in a mount namespace that ends with its command, so a root can be removed
like any folder.
"""

import json
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

from containerfile import ROOT, instructions, is_ignored

BASE = "debian:12-slim"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@dataclass
class Image:
    root: str
    env: dict = field(default_factory=lambda: {"PATH": PATH})
    workdir: str = "/"
    user: str = "0:0"
    settings: dict = field(default_factory=dict)  # what only matters when it runs, by keyword

    def outside(self, path):
        return Path(self.root + str(Path(self.workdir, path)))

    def copy(self, root):
        subprocess.run(["cp", "-a", self.root, root], check=True)
        return replace(self, root=str(root), env=dict(self.env), settings=dict(self.settings))

    def as_user(self, command, env):
        user, group = self.user.split(":")
        variables = [f"{name}={value}" for name, value in (self.env | env).items()]
        become = ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups"]
        become += ["--no-new-privs", "--pdeathsig=keep"]
        return [*become, "env", "-i", "-C", self.workdir, *variables, *command]

    def as_first_process(self, command, env):
        """The words that run `command` as process 1 of this root."""
        apart = ["unshare", "--pid", "--kill-child", "--mount-proc", f"--root={self.root}"]
        return apart + self.as_user(command, env)


def make_base(root):
    """Stands in for Debian's image, which keeps its sources in this file and has no lists."""
    subprocess.run(["debootstrap", "--variant=minbase", "bookworm", root], check=True)
    sources = root / "etc/apt/sources.list"
    _, address, suite, component = sources.read_text().split()
    sources.unlink()
    (root / "etc/apt/sources.list.d/debian.sources").write_text(
        f"Types: deb\nURIs: {address}\nSuites: {suite}\nComponents: {component}\n"
    )
    shutil.rmtree(root / "var/lib/apt/lists")
    return Image(str(root))


def ignored_in(folder, names):
    return [name for name in names if is_ignored(Path(folder, name).relative_to(ROOT))]


def copy_files(words, image, stages):
    *flags, source, target = words
    if flags:
        (stage,) = (stages[flag.removeprefix("--from=")] for flag in flags)
        files = list(Path(stage.root).glob(source.lstrip("/")))
    else:
        files = [ROOT / source] if not is_ignored(source) else []
    assert files, f"there is no {source}"
    for file in files:
        if file.is_dir():
            shutil.copytree(file, image.outside(target), True, ignored_in, dirs_exist_ok=True)
        else:
            shutil.copy(file, image.outside(target))


def build(folder, args):
    """Gives the last stage. Each has a root of its own in `folder`."""
    stages = {BASE: make_base(folder / "debian")}
    for keyword, rest in instructions():
        print(f"== {keyword} {rest}", flush=True)
        match keyword:
            case "FROM":
                parent, _, name = rest.partition(" AS ")
                image = stages[name] = stages[parent].copy(folder / (name or "image"))
                declared = {}
            case "ARG":
                name, _, default = rest.partition("=")
                declared[name] = args.get(name, default)
            case "RUN":
                command = image.as_first_process(["/bin/sh", "-c", rest], declared)
                subprocess.run(command, stdin=subprocess.DEVNULL, check=True)
            case "COPY":
                copy_files(rest.split(), image, stages)
            case "ENV":
                image.env |= dict(word.split("=", 1) for word in shlex.split(rest))
            case "WORKDIR":
                image.outside(rest).mkdir(exist_ok=True)
                image.workdir = rest
            case "USER":
                image.user = rest
            case "ENTRYPOINT" | "CMD" | "HEALTHCHECK":
                image.settings[keyword] = json.loads(rest[rest.index("[") :])
            case "VOLUME" | "EXPOSE":
                image.settings[keyword] = rest
            case _:
                raise ValueError(f"{keyword} is not known here")
    return image
