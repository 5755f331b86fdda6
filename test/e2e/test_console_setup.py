"""The guided set-up, and the import of a character card in the console."""

import base64
import json

from sample_files import picture
from test_personas import card, png, run_import, system_prompt
from web_stage import API_TOKEN, Web


def test_a_card_read_for_the_console_gives_the_prompt_that_the_command_does(start_host, model):
    web = Web(start_host, own="token_env = WEB_TOKEN\napi_token_env = SITE_TOKEN")
    host = web.host
    host.adapter()
    lines = '# 你好 {name} %s\n[host]\n  \\n """ ; {{time}}'
    content = card(scenario=lines, first_mes="Hello.", creator="Ada")
    large = png(comment=b"x" * (5 << 20), chara=base64.b64encode(content))
    before = host.config_file.read_text()
    read = web.post("/console/ask/read_card", large).json
    assert (read["id"], read["name"]) == ("mira-vale", "Mira Vale")
    assert host.config_file.read_text() == before

    assert web.post("/console/ask/read_card", card(name="")).json["name"] == "Neo"
    for bad, cause in (b"", "empty"), (b"{}", "not a character card"), (picture(), "holds no"):
        assert cause in web.post("/console/ask/read_card", bad).json["error"]
    assert web.post("/console/ask/read_card", content, token=API_TOKEN).status == 403

    report = json.loads(run_import(host, content, "--name", "other", "--json").stdout)
    assert read["notes"] == {key: report[key] for key in read["notes"]}
    assert (report["left_out"], report["macros"]) == (["1 greeting"], ["{{time}}"])
    prompts = []
    for id in "mira-vale", "other":
        changes = [*read["changes"], {"section": "bot", "key": "persona", "value": id}]
        host.ask("set_settings", changes=changes)
        prompts.append(system_prompt(host, model))
    assert prompts[0] == prompts[1] and lines in prompts[0]
