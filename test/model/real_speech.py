"""The host against a real whisper-server. Started by ./run, which installs what it needs.

flite speaks the sentence, and the model that answers is the mock.
"""

import contextlib
import os
import re
import subprocess

import pytest
from harness import free_port
from llama import DEADLINE, running, settle
from mock_model import last_user_text

SENTENCE = "Please remind me to water the plants tomorrow morning."
STREAM = "test:1"


def words(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def was_heard(request):
    """So small a model mishears a word or two of so plain a voice."""
    said, heard = words(SENTENCE).split(), words(last_user_text(request)).split()
    return sum(word in heard for word in said) >= len(said) * 2 / 3


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    """The sentence as WAV, and as Opus in Ogg, which is what Telegram sends."""
    folder = tmp_path_factory.mktemp("speech")
    wav, oga = folder / "voice.wav", folder / "voice.oga"
    subprocess.run(["flite", "-voice", "rms", "-t", SENTENCE, "-o", wav], check=True)
    subprocess.run(["ffmpeg", "-v", "error", "-i", wav, "-c:a", "libopus", oga], check=True)
    return {"wav": wav, "opus": oga}


@pytest.fixture
def start(start_host, tmp_path):
    def start(*more_flags):
        port = free_port()
        address = f"http://127.0.0.1:{port}"
        command = [os.environ["NDFC_WHISPER_SERVER"], "--model", os.environ["NDFC_WHISPER_MODEL"]]
        flags = f"--host 127.0.0.1 --port {port} --inference-path /v1/audio/transcriptions"
        # It listens to 10 s and not to 30, which takes a third of the time.
        flags += f" --threads 1 --audio-ctx 512 --tmp-dir {tmp_path}"
        servers.enter_context(running([*command, *flags.split(), *more_flags], address, tmp_path))
        task = f"base_url = {address}/v1\nmodel = whisper-tiny\ntimeout_seconds = {DEADLINE}"
        host = start_host(f"[model.speech]\n{task}\n")
        host.adapter()
        return host

    with contextlib.ExitStack() as servers:
        yield start


def speak(host, file):
    voice = {"kind": "audio", "name": file.name, "data": file.read_bytes()}
    host.post(STREAM, "", attachments=[voice])
    settle(host, STREAM)
    why = host.cli("why").stdout
    print(f"\n{why}")
    return why


def test_a_spoken_sentence_reaches_the_model(start, spoken, model):
    host = start()
    speak(host, spoken["wav"])
    assert was_heard(model.requests[0])
    check = host.cli("check-model", "speech", timeout=DEADLINE)
    assert check.returncode == 0, check.stdout


def test_opus_is_transcribed_if_the_server_converts_it(start, spoken, model):
    speak(start("--convert"), spoken["opus"])
    assert was_heard(model.requests[0])


def test_opus_is_otherwise_refused_and_why_says_so(start, spoken, model):
    why = speak(start(), spoken["opus"])
    assert "asked to transcribe a voice message failed" in words(why)
    assert len(model.requests) == 1
