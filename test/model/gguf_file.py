"""Writes a GGUF file, which has its name only once it is whole."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import gguf


@contextlib.contextmanager
def writing(target: Path, architecture: str) -> Iterator[gguf.GGUFWriter]:
    partial = target.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, architecture)
    yield writer
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(target)
