"""Voice messages through the real host, against a strict mock of /audio/transcriptions."""

import json

import pytest
from harness import wait_until
from mock_model import Gate, error, last_user_text, raw
from mock_speech import MockSpeech, heard

KEY = "sk-speech-0123456789"
STREAM = "test:1"
OGG = b"OggS" + bytes(60)


@pytest.fixture
def speech():
    with MockSpeech(key=KEY) as mock:
        yield mock


def section(mock, task="speech", more=""):
    return f"[model.{task}]\nbase_url = {mock.url}\nmodel = ear\napi_key_env = EAR_KEY\n{more}\n"


@pytest.fixture
def start(start_host, speech):
    def start(more="", key=KEY, **options):
        host = start_host(section(speech, more=more), env={"EAR_KEY": key}, **options)
        host.adapter()
        return host

    return start


def speak(host, data=OGG, name=None, **fields):
    host.post(STREAM, "", attachments=[{"kind": "audio", "name": name, "data": data}], **fields)
    host.settle(STREAM)


def test_voice_is_transcribed_counted_explained_and_replayed(start, speech, model):
    host = start('max_tokens = 9\ntemperature = 0.2\nextra_body = {"language": "zh"}')
    usage = {"type": "tokens", "input_tokens": 30, "output_tokens": 4, "total_tokens": 34}
    speech.script(heard(" 你好, are you there?\n", usage))
    speak(host)

    [request] = speech.requests
    assert request.pop("file") == ("voice.ogg", OGG)
    fields = {"model": "ear", "response_format": "json", "temperature": "0.2", "language": "zh"}
    assert request == fields
    assert "你好, are you there?" in last_user_text(model.requests[0])
    assert {row["task"]: row["tokens"] for row in host.ask("costs")["tasks"]}["speech"] == 34
    assert "asked to transcribe a voice message" in " ".join(host.cli("why").stdout.split())
    replay = host.cli("replay", STREAM)
    assert replay.returncode == 0, replay.stdout + replay.stderr
    assert len(speech.requests) == 1


def test_the_extension_goes_by_the_bytes_and_only_then_by_the_name(start, speech):
    host = start()
    files = [
        (OGG, "file_7.oga", "ogg"),
        (b"ID3\4" + bytes(9), "a.amr", "mp3"),
        (b"RIFF\0\0\0\0WAVEfmt ", None, "wav"),
        (b"#!AMR\n", "a.mp3", "amr"),
        (b"\2#!SILK_V3", "a.amr", "silk"),
        (b"\xff\xfa" + bytes(9), 'Song "1".MP3', "mp3"),
        (b"unknown", "../x\r\n", "bin"),
    ]
    for data, name, _ in files:
        speak(host, data, name)
    assert [each["file"][0] for each in speech.requests] == [f"voice.{end}" for *_, end in files]


@pytest.mark.parametrize(
    "answer, reason",
    [
        (error(500, f"no luck with {KEY}"), "HTTP 500: no luck"),
        (raw({"error": "failed to read audio data"}), "failed to read audio data"),
        (raw(b"<html>"), "not JSON with a transcript"),
    ],
)
def test_a_failure_leaves_a_voice_message_and_a_reason(start, speech, model, answer, reason):
    host = start()
    speech.script(answer)
    speak(host)
    why = " ".join(host.cli("why").stdout.split())
    assert reason in why and KEY not in why + host.log
    assert len(model.requests) == 1 and "Replied" in why


def test_the_fallback_transcribes_when_the_task_fails(start, speech, model):
    with MockSpeech(key=KEY) as second:
        host = start("fallback = second\n" + section(second, "second"))
        speech.script(error(429, "slow down"))
        second.script("from the second")
        speak(host)
    assert "from the second" in last_user_text(model.requests[0])


def test_intake_goes_on_during_a_transcription(start, speech):
    host = start()
    gate = Gate()
    speech.script(gate.hold(heard("late")))
    taken = []
    manifest = {"name": "witness", "subscribe": [{"event": "on_message_received"}]}
    host.attach(manifest, lambda event, _: taken.append(event))
    host.post(STREAM, "", attachments=[{"kind": "audio", "data": OGG}])
    speech.wait_requests(1)
    host.post(STREAM, "and this")
    wait_until(lambda: taken.count("on_message_received") == 2)
    gate.open()
    host.settle(STREAM)


def test_guard_stops_transcribing_past_a_budget(start, speech):
    host = start("[plugin.guard]\ndaily_tokens = 1", plugins=["guard"])
    speak(host)
    speak(host)
    assert len(speech.requests) == 1
    assert "the voice message is not transcribed" in " ".join(host.cli("why").stdout.split())


def test_check_model_tries_a_transcription(start, speech):
    report = json.loads(start().cli("check-model", "speech", "--json").stdout)
    assert report["works"] and speech.requests[0]["file"][0] == "voice.wav"
    refused = start(key="sk-wrong-0123456789").cli("check-model", "speech")
    assert refused.returncode == 1 and "api_key_env" in refused.stdout


@pytest.mark.parametrize(
    "more, warning",
    [("fallback = actor", "both transcribe speech and chat"), ("api = responses", "no effect")],
)
def test_check_config_warns_of_settings_that_cannot_serve_speech(start, more, warning):
    assert warning in start(more).cli("check-config").stderr
