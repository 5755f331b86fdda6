"""What the host and the bundled plugins write, as the console shows it in Chinese."""

import json
import re
import shutil
import subprocess

import pytest
from c_texts import texts_of
from console_stage import press
from harness import PATIENCE, ROOT
from mock_model import MockModel
from playwright.sync_api import expect
from web_stage import Web

CHINESE = ROOT / "plugins/web/static/chinese"

# What these functions are given can reach a page.
SPEAKING = re.compile(
    r"ndfc_(fail|note|refuse|report\w*)|section_(fail|warn)|(control|request)_refuse\w*"
    r"|respond_(error|refusal)|model_check_find|trace_(decide|note|silence)"
)

# The catalog for each source file, by the first of these that its path starts with.
AREAS = {
    "host/(cli|replay|check/(?!model_))|proto": None,  # the command line's, and the wire's
    "plugins/mcp/headers": None,  # only the log's
    "host/(base|card|config|store)": "config",
    "host/(check|llm)": "models",
    "host/(hook|plugin)": "supervision",
    "host/(chat/(inbox|methods)|daemon)|plugins/web": "requests",
    "host": "turns",
    "plugins/(discord|halo|irc|kit|onebot|satori|telegram)": "adapters",
    "plugins": "plugins",
}


@pytest.fixture(scope="module")
def evaluate(tmp_path_factory):
    """The value of a JavaScript expression, which has the catalog, the matcher and `given`."""
    folder = shutil.copytree(CHINESE, tmp_path_factory.mktemp("console") / "chinese")
    (folder / "package.json").write_text('{"type": "module"}')

    def run(expression, given=None):
        script = f"""import {{ readFileSync }} from "node:fs";
            import {{ translator }} from "./matcher.js";
            import {{ sentences, translate }} from "./sentences.js";
            const given = JSON.parse(readFileSync(0, "utf8"));
            console.log(JSON.stringify({expression}));"""
        command = ["node", "--input-type=module", "--eval", script]
        return json.loads(
            subprocess.check_output(
                command, cwd=folder, input=json.dumps(given), text=True, timeout=PATIENCE
            )
        )

    return run


@pytest.fixture(scope="module")
def catalog(evaluate):
    return evaluate("sentences")


@pytest.fixture(scope="module")
def sources():
    """The texts of each C file."""
    paths = [path for top in ("host", "plugins", "proto") for path in ROOT.glob(f"{top}/**/*.[ch]")]
    return {str(path.relative_to(ROOT)): list(texts_of(path.read_text())) for path in paths}


@pytest.fixture(scope="module")
def put_together(catalog, sources):
    """For each key that is no text of the source, the files that could put it together: from the
    pieces of their own texts, and whole phrases from anywhere."""
    written = {text.template for texts in sources.values() for text in texts}
    pieces = {
        path: {piece for text in texts for piece in text.template.split("{}")} | {"{}", "."}
        for path, texts in sources.items()
    }

    def files_of(key):
        whole = {text for text in written if " " in text and text in key}
        return {path for path in sources if is_made_of(key, pieces[path] | whole)}

    return {key: files_of(key) for key in catalog.keys() - written}


def is_made_of(key, pieces):
    ends = {0}
    for at in range(len(key)):
        if at in ends:
            ends |= {at + len(piece) for piece in pieces if key.startswith(piece, at)}
    return len(key) in ends


def test_every_key_is_still_said_by_the_source(put_together):
    stale = sorted(key for key, files in put_together.items() if not files)
    advice = f"No C file says these now. Reword or remove them in {CHINESE}/sentences:"
    assert not stale, "\n".join([advice, *stale])


def test_every_sentence_that_can_reach_a_page_has_its_chinese(catalog, sources, put_together):
    def has_chinese(template, path):
        pattern = ".*".join(map(re.escape, re.split(r"(?:\{\})+", template)))
        return template in catalog or any(
            path in files and re.search(pattern, key) for key, files in put_together.items()
        )

    missing = [
        f'sentences/{area}.js, for {path}:{text.line}:\n  {json.dumps(text.template)}: "",'
        for path, texts in sorted(sources.items())
        if (area := next(area for start, area in AREAS.items() if re.match(start, path)))
        for text in texts
        if SPEAKING.fullmatch(text.function)
        and re.search(r"[a-z]{2} | [a-z]{2}", text.template)
        and not has_chinese(text.template, path)
    ]
    advice = f"Add these, with their Chinese as matcher.js describes it, under {CHINESE}:"
    assert not missing, "\n".join([advice, *missing])


def test_no_key_is_given_twice(catalog):
    files = "".join(path.read_text() for path in CHINESE.glob("sentences/*.js"))
    keys = re.findall(r"""(?m)^  ("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'):""", files)
    assert sorted({key for key in keys if keys.count(key) > 1}) == []
    assert len(keys) >= len(catalog)


def test_every_template_keeps_all_its_parts_and_is_hidden_by_no_other(catalog, evaluate):
    expected = {}
    for english, chinese in catalog.items():
        holes = list(re.finditer(r"\{(\d?)\}", chinese))
        order = [int(hole[1] or place) for place, hole in enumerate(holes, 1)]
        assert sorted(order) == list(range(1, english.count("{}") + 1)), english
        parts = {}
        for number, hole in reversed(list(zip(order, holes, strict=True))):
            before, after = chinese[: hole.start()], chinese[hole.end() :]
            is_phrase = re.search("[一-鿿]", before[-1:] + after[:1])
            parts[number], shown = ("the bot", "机器人") if is_phrase else (f"p{number}",) * 2
            chinese = before + shown + after
        for number in sorted(parts):
            english = english.replace("{}", parts[number], 1)
        expected[english] = chinese
    assert translations(evaluate, expected) == expected


def translations(evaluate, texts):
    return dict(zip(texts, evaluate("given.map(translate)", list(texts)), strict=True))


def test_the_matcher_in_awkward_cases(evaluate):
    catalog = {
        "it is down": "它停了",
        "It failed.": "失败了。",
        "It is off: see the file.": "已关闭：见文件。",
        "{} is missing": "缺少 {}",
        "cannot read {}: {}": "无法读取 {}：{}",
        "cannot read {}: it is locked": "{} 被锁定",
        "{} of {} arrived": "{2} 段中到了 {1} 段",
        'the word "{}" is blocked': "“{}”被屏蔽",
        "It says: {}": "它说：“{}”",
        "Now {}.": "现在{}。",
        "ab {} ba": "甲 {} 乙",
    }
    expected = {
        "": "",
        "cannot read a: it is locked": "a 被锁定",
        "cannot read a: cannot read b: it is down": "无法读取 a：无法读取 b：它停了",
        "2 of 5 arrived": "5 段中到了 2 段",
        "/my files/a.ini:3: key is missing": "/my files/a.ini:3: 缺少 key",
        "cannot read a: key is missing": "无法读取 a：缺少 key",
        "It is off: see the file. It failed. Who knows.": "已关闭：见文件。失败了。Who knows.",
        "it is down; a is missing\nit is down.": "它停了；缺少 a\n它停了。",
        "Now it is down.": "现在它停了。",
        'the word "it is down" is blocked': "“it is down”被屏蔽",
        "It says: It failed. a is missing": "它说：“It failed. a is missing”",
        "It says: {} {2} $& $1": "它说：“{} {2} $& $1”",
    }
    unknown = ["Now we dance.", "my left sock is missing", "ab ba", "constructor", "a: b; c, d. e"]
    expected |= {text: text for text in unknown}
    found = evaluate("given[1].map(translator(given[0]))", [catalog, list(expected)])
    assert dict(zip(expected, found, strict=True)) == expected


def test_a_huge_text_that_nearly_fits_everywhere_loses_nothing(evaluate):
    texts = [
        unit * 50_000 for unit in ("x: ", "It x. ", "in x, ", "x failed: ", " (its last line: x)")
    ]
    assert [text.count("x") for text in evaluate("given.map(translate)", texts)] == [50_000] * 5


def test_the_hosts_sentences_are_translated_as_it_nests_them(evaluate):
    expected = {
        'a.ini:7: [b] c must be a whole number from 1 to 9, not "1,0"; write it with no comma': (
            "a.ini:7: [b] c 必须是介于 1 和 9 之间的整数，而不是“1,0”；请不要带逗号"
        ),
        "plugin irc failed to start: it refused to start: set server in [plugin.irc]": (
            "插件 irc 启动失败：拒绝启动：请在 [plugin.irc] 中设置 server"
        ),
        "exited with status 3 before it answered init (its last line: a is missing)": (
            "已退出，状态码 3（当时尚未应答 init）（最后一行输出：“a is missing”）"
        ),
        "It gave up after 2 retries, because the model failed: [model.a] HTTP 500: it is down.": (
            "重试 2 次后放弃，原因：模型调用失败：[model.a] HTTP 500：“it is down.”"
        ),
        "guard refused: this sender has used 900 tokens or more in the last 24 hours (key)": (
            "guard 未放行：这位发送者过去 24 小时的 Token 用量已达到 900（key）"
        ),
        "cannot read /a: Permission denied": "无法读取 /a：没有权限",
        "the unknown key a is ignored; known are model, tools, persona": (
            "已忽略未知的设置项 a；可用的有 model, tools, persona"
        ),
        "An operator muted the bot there until it is unmuted.": (
            "管理员让机器人在那里静音，直到解除。"
        ),
        "recalled 2 lines, 1 note, about 40 tokens": "回想起 2 条消息，1 条笔记，约 40 个 Token",
    }
    assert translations(evaluate, expected) == expected


def test_an_operator_meets_refusals_findings_and_reasons_in_chinese(start_host, visit):
    with MockModel(key="the-right-key") as model:
        config = f"""[model.actor]\nbase_url = {model.url}\nmodel = m
[plugin.guard]\nblacklist = ada\n[bot]\ntimezone = UTC"""
        web = Web(start_host, config, plugins=["guard"])
        page = visit(web, "settings", locale="zh-CN")
        page.get_by_label("API 密钥").fill("a-wrong-key")
        press(page, "测试")
        expect(page.locator(".findings")).to_contain_text("密钥被拒绝：")
        expect(page.locator(".findings")).to_contain_text("请在控制台填写这个地址的密钥")
        press(page, "放弃")

    def expect_refusal(section, key, value, words):
        page.evaluate(
            "hash => { location.hash = hash; }", f"#/settings?section={section}&key={key}"
        )
        control = page.locator(f'[name="{section}.{key}"]')
        control.fill(value)
        press(page, "保存")
        expect(page.locator(".setting", has=control).locator(".problem")).to_contain_text(words)
        press(page, "放弃")

    expect_refusal("plugin.guard", "blacklist", "regex:(", "黑名单条目“regex:(”无法使用")
    expect_refusal("reply", "retry_delays", "5, -1", "每项都是介于 0 和")
    expect_refusal(
        "bot", "timezone", "Asia/Shanghi", "而不是“Asia/Shanghi”；最接近的是 Asia/Shanghai"
    )

    web.say("hello")
    page.evaluate("location.hash = '#/turn?id=1'")
    expect(page.get_by_text("发送者在黑名单中（“ada”）").first).to_be_visible()


def test_the_catalog_is_not_loaded_in_english(start_host, visit):
    page = visit(Web(start_host), "settings")
    loaded = page.evaluate("performance.getEntriesByType('resource').map((file) => file.name)")
    assert any("words.js" in name for name in loaded)
    assert [name for name in loaded if "/chinese/sentences" in name] == []
