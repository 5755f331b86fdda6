"""What Linux knows of the processes under measurement, and of the network that they see."""

import os
import re
import socket
import time
from pathlib import Path

TCP_LISTEN = "0A"


def family(pid: int) -> list[int]:
    """The process and all its descendants."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(word) for file in lists for word in file.read_text().split()]
    return [pid, *(member for child in children for member in family(child))]


def name_of(pid: int) -> str:
    return Path(f"/proc/{pid}/comm").read_text().strip()


def cpu_ms(pid: int) -> float:
    """User and system time of all its threads, from the clock that clock_getcpuclockid names."""
    return time.clock_gettime_ns(~pid << 3 | 2) / 1e6


def field(file: str, name: str) -> str:
    found = re.search(rf"^{name}\s*:\s*(.*)", Path(file).read_text(), re.MULTILINE)
    return found[1] if found else ""


def kib(file: str, name: str) -> int:
    return int(field(file, name).split()[0])


def pss_mib(pid: int) -> float:
    return kib(f"/proc/{pid}/smaps_rollup", "Pss") / 1024


def descriptors(pid: int) -> int:
    return len(os.listdir(f"/proc/{pid}/fd"))


def describe() -> str:
    return (
        f"{os.cpu_count()} cores of {field('/proc/cpuinfo', 'model name')}, "
        f"{kib('/proc/meminfo', 'MemTotal') / 2**20:.0f} GiB, Linux {os.uname().release}, "
        f"load {os.getloadavg()[0]:.1f}"
    )


def is_cut_off() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return any(row[1].endswith(f":{port:04X}") and row[3] == TCP_LISTEN for row in rows)
