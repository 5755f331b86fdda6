"""The memory plugin's folders of knowledge."""

import os
from pathlib import Path
from typing import Any

import pytest
from harness import wait_until
from mock_model import prompt_text

UP_TO_DATE = "the knowledge is up to date"
SHOP = "[plugin.memory]\nknowledge = ../shop\nrescan_seconds = 0.05\n"


@pytest.fixture
def shop(tmp_path: Path) -> Path:
    """A folder beside the config's."""
    folder = tmp_path / "shop"
    (folder / "help").mkdir(parents=True)
    (folder / "help/Hours.MD").write_bytes(b"\xef\xbb\xbf# Hours\r\n\r\nWe close at nine.\r\n")
    (folder / "pets.txt").write_text("Dogs are welcome.")
    return folder


def stored(host: Any) -> list[Any]:
    return host.ask("documents", shelf="memory:", prefix=True, limit=500)


def texts(host: Any) -> dict[str, str]:
    return {each["name"]: each["text"] for each in stored(host)}


def troubles(host: Any) -> list[str]:
    return [each["detail"] for each in host.ask("troubles")]


def started(start_host: Any, config: str = SHOP) -> Any:
    host = start_host(config, plugins=["memory"])
    host.wait_log(UP_TO_DATE)
    return host


def test_the_store_follows_the_folder(start_host: Any, shop: Path) -> None:
    (shop / "empty.md").touch()
    (shop / ".draft.md").write_text("hidden")
    (shop / "logo.png").write_bytes(b"\x89PNG")
    (shop / "help/loop").symlink_to(shop)
    host = started(start_host)
    assert texts(host) == {
        "help/Hours.MD": "Hours\nWe close at nine.",
        "pets.txt": "pets\nDogs are welcome.",
    }
    assert troubles(host) == []

    (shop / "pets.txt").write_text("Cats are welcome.")
    (shop / "help/Hours.MD").rename(shop / "hours.md")
    expected = {"hours.md": "Hours\nWe close at nine.", "pets.txt": "pets\nCats are welcome."}
    wait_until(lambda: texts(host) == expected)

    kept = [each for each in stored(host) if each["name"] == "hours.md"]
    host.stop()
    (shop / "pets.txt").unlink()
    host.start()
    wait_until(lambda: stored(host) == kept)


def test_a_long_file_is_stored_whole_and_shrinks(start_host: Any, shop: Path) -> None:
    (shop / "pets.txt").write_text("".join(f"Rule {n}. {'x' * 500}\n\n" for n in range(100)))
    host = started(start_host)
    assert len(stored(host)) == 101
    host.stop()
    (shop / "pets.txt").write_text("None.")
    host.start()
    wait_until(lambda: len(stored(host)) == 2)


def test_what_is_left_out_is_a_trouble_until_it_is_put_right(start_host: Any, shop: Path) -> None:
    (shop / "pets.txt").write_bytes("欢迎带狗".encode("gbk"))
    (shop / "vast.md").write_bytes(b"x" * 5_000_000)
    (shop / os.fsdecode(b"z\xff.md")).write_text("A name in another encoding.")
    os.mkfifo(shop / "zz.md")
    host = started(start_host, SHOP + "[chat.test:*]\nmemory.knowledge = missing")
    (detail,) = wait_until(lambda: troubles(host))
    assert "shop/pets.txt is left out: line 1 is not UTF-8" in detail
    assert "4 more" in detail
    assert "vast.md is left out: it is too large" in host.log
    assert f"cannot read the folder {host.folder}/missing" in host.log
    assert list(texts(host)) == ["help/Hours.MD"]

    for file in shop.glob("*.*"):
        file.unlink()
    (host.folder / "missing").mkdir()
    wait_until(lambda: "holds no .md or .txt file" in "".join(troubles(host)))
    (host.folder / "missing/found.md").write_text("Here.")
    wait_until(lambda: not troubles(host))
    assert host.log.count("vast.md is left out") == 1


def test_a_folder_that_leaves_the_config_leaves_the_store(start_host: Any, shop: Path) -> None:
    (shop / "bad.md").write_bytes(b"\xff")
    host = started(start_host)
    plain = host.config_file.read_text().replace(SHOP, "")
    assert host.reconfigure(plain + "[chat.test:1]\nmemory.knowledge = ../shop/help/")
    wait_until(lambda: list(texts(host)) == ["Hours.MD"])
    assert host.reconfigure(plain + "[chat.test:1]\nmemory.knowledge = missing")
    wait_until(lambda: "missing" in "".join(troubles(host)))
    assert host.reconfigure(plain)
    wait_until(lambda: not stored(host) and not troubles(host))


def test_a_chat_reads_its_own_folders_by_the_files_names(
    start_host: Any, model: Any, shop: Path
) -> None:
    rules = "".join(f"Rule {n}. {'x' * 500}\n\n" for n in range(40))
    (shop / "退货.md").write_text(f"{rules}## 退货\n七天之内可以退货，运费由本店承担。")
    host = started(start_host, SHOP + "[chat.test:bare]\nmemory.knowledge =")
    host.adapter()

    def prompt(stream: str, question: str) -> str:
        host.post(stream, question)
        host.settle(stream)
        return prompt_text(model.requests[-1])

    shown = prompt("test:1", "When do you close?")
    assert "help/Hours.MD" in shown and "We close at nine." in shown and "Dogs" not in shown
    shown = prompt("test:1", "退货的运费谁出？")
    assert "退货.md" in shown and "由本店承担" in shown and "#2" not in shown
    assert "nine" not in prompt("test:bare", "When do you close?")

    (shop / "help/Hours.MD").write_text("We close at ten.")
    assert host.replay("test:1", "--no-default-plugins", "--plugin", "memory")["differences"] == []
