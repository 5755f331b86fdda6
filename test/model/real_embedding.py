"""The host against a real llama-server that embeds. Started by ./run, which installs what it needs.

The model that answers is the mock.
"""

import contextlib
import itertools
import os
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from harness import Host, free_port, wait_until
from llama import DEADLINE, running, settle
from mock_model import MockModel, prompt_text, say
from peer import Refused

ENGLISH = "all-MiniLM-L6-v2"
MULTILINGUAL = "paraphrase-multilingual-MiniLM-L12-v2"

STREAM = "test:group"

# Each fact, and a question with which it shares no two characters in a row.
FACTS = {
    "我对花生过敏，一吃就起疹子": "哪种食物会让我身体不舒服？",
    "我家养了一只猫，叫团子": "我的宠物是什么名字？",
    "老妈三月四号满六十岁": "我母亲的生日是哪天？",
    "我在医院当护士": "还记得我的职业吗？",
    "我实在受不了爵士": "我讨厌哪类音乐？",
    "无线网口令是 abc123": "WiFi 密码多少？",
    "去年春天我搬到了成都": "我现在住哪个城市？",
    "女儿九月就上小学一年级了": "我孩子什么时候开始念书？",
}

Start = Callable[..., Host]


@pytest.fixture
def start(start_host: Start, tmp_path: Path) -> Iterator[Start]:
    def start(name: str, more: str = "", **options: object) -> Host:
        port = free_port()
        address = f"http://127.0.0.1:{port}"
        weights = f"{os.environ['NDFC_EMBEDDING_MODELS']}/{name}.gguf"
        flags = f"--embeddings --host 127.0.0.1 --port {port} --offline --no-ui --threads 1"
        command = [os.environ["NDFC_LLAMA_SERVER"], "--model", weights, *flags.split()]
        servers.enter_context(running(command, address, tmp_path))
        task = f"[model.embedding]\nbase_url = {address}/v1\nmodel = {name}\n"
        return start_host(task + more, **options)

    with contextlib.ExitStack() as servers:
        yield start


def similarities(host: Host, *texts: str) -> list[float]:
    """Of the first text to each other one. The server's vectors have length 1."""
    first, *others = host.ask("embed", texts=texts)
    assert len(first) == 384
    found = [sum(a * b for a, b in zip(first, other, strict=True)) for other in others]
    print(f"\n{texts}: {[round(each, 3) for each in found]}")
    return found


def test_the_english_model_knows_what_is_alike(start: Start) -> None:
    host = start(ENGLISH)
    near, far = similarities(host, "The cat is asleep.", "A kitten naps.", "Rates rose in May.")
    assert near > 0.5 and far < 0.2
    with pytest.raises(Refused, match="too large to process"):
        host.ask("embed", texts=["short", "word " * 600])
    assert not host.status()["troubles"]


def test_the_multilingual_model_knows_it_across_languages(start: Start) -> None:
    host = start(MULTILINGUAL)
    near, far = similarities(host, "猫睡着了。", "The cat is asleep.", "五月利率上涨了。")
    assert near > 0.8 and far < 0.2
    check = host.cli("check-model", "embedding")
    print(check.stdout)
    assert check.returncode == 0 and "note" not in check.stdout


def small_talk(count: int) -> list[str]:
    """Lines of a Chinese group, some of which share words with the questions."""
    openings = ["今天", "昨天", "刚才", "周末", "听说", "哈哈，", "唉，", "对了，"]
    topics = (
        "地铁特别挤 又加班到十点 下了好大的雨 那部电视剧更新了 快递还没到 股票又跌了 "
        "楼下新开了一家理发店 老板请大家喝奶茶 我的耳机丢了 游戏抽到了好角色 空调坏了 "
        "健身房人好多 中午吃了牛肉面 群里怎么没人说话 有什么好看的小说 我把房间打扫了一遍 "
        "球赛踢成了平局 同事要结婚了 超市在打折 电脑又死机了 机票涨价了 我的论文还没写完 "
        "公园的花都开了 邻居在装修 我的车该保养了"
    ).split()
    lines = [opening + topic for opening in openings for topic in topics]
    return random.Random(1).choices(lines, k=count)


def pairs(text: str) -> set[tuple[str, str]]:
    return set(itertools.pairwise(text))


def test_a_chinese_fact_is_recalled_by_a_question_in_other_words(
    start: Start, model: MockModel
) -> None:
    host = start(
        MULTILINGUAL, f"[limits]\nquery_embedding_ms = {DEADLINE * 500}\n", plugins=["memory"]
    )
    host.adapter()
    model.respond = lambda _: say("好的。")
    talk = small_talk(1000 + 10 * len(FACTS))
    for place, fact in enumerate(FACTS):
        talk.insert(10 * place, fact)
    for number, text in enumerate(talk):
        name = "小林" if text in FACTS else ["小林", "阿杰", "老王"][number % 3]
        when = 1_700_000_000 + 600 * number
        host.post(STREAM, text, "group", sender_id=name, sender_name=name, time=when)
    wait_until(lambda: host.status()["chat"]["vectors"]["state"] == "ready", DEADLINE)

    recalled = []
    for fact, question in FACTS.items():
        assert not pairs(fact) & pairs(question)
        found = [each["message"]["text"] for each in host.ask("search", query=question)]
        host.post(
            STREAM, question, "group", sender_id="小林", sender_name="小林", mentions_bot=True
        )
        settle(host, STREAM)
        recalled.append(fact in prompt_text(model.requests[-1]))
        rank = found.index(fact) + 1 if fact in found else None
        print(f"\n{question} rank {rank} of {len(found)}; in the prompt: {recalled[-1]}")
    assert sum(recalled) >= len(FACTS) * 3 / 4
    assert recalled[0]
    assert host.ask("search", query="秘鲁首都") == host.ask("search", query="volcano") == []
