"""The installed command, in a process of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from benchmarks.contestants import MAKERS_MOONSHINE, makers_assets, model_path
from dictation import Transcriber

pytestmark = pytest.mark.slow

COMMAND = Path(sys.executable).with_name("dictation")
ROOT = Path(__file__).parent.parent


def run(*arguments, command=COMMAND, cwd=None, **environment):
    env = {name: value for name, value in (os.environ | environment).items() if value is not None}
    return subprocess.run(
        [command, *arguments], env=env, cwd=cwd, capture_output=True, text=True, timeout=300
    )


def assert_refused(result, *phrases):
    assert result.returncode == 1
    assert result.stdout == ""
    (message,) = result.stderr.splitlines()
    assert message.startswith("Error: ")
    for phrase in phrases:
        assert phrase in message


@pytest.fixture
def quick():
    return ("--model", model_path(MAKERS_MOONSHINE))


@pytest.fixture
def with_prelude(tmp_path):
    """The environment in which the command runs `code` first."""

    def environment(code):
        (tmp_path / "sitecustomize.py").write_text(code)
        return {"PYTHONPATH": str(tmp_path)}

    return environment


NO_PORTAUDIO = """
import ctypes.util
find = ctypes.util.find_library
ctypes.util.find_library = lambda name: None if "portaudio" in name else find(name)
"""


def test_json_has_a_line_for_each_file_also_without_speech(beckett, tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(16_000), 16_000)
    result = run("transcribe", beckett, tmp_path / "quiet.wav", "--format", "json")
    spoken, quiet = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 0
    assert (spoken["file"], spoken["language"]) == (str(beckett), "en")
    assert "fail better" in spoken["text"].lower()
    assert {"start", "end", "text", "words"} <= spoken["segments"][0].keys()
    assert (quiet["text"], quiet["segments"]) == ("", [])


def test_a_bad_file_is_named_and_the_rest_go_on(beckett, quick):
    result = run("transcribe", *quick, "missing.wav", beckett)
    assert result.returncode == 1
    assert "missing.wav" in result.stderr
    assert "fail better" in result.stdout.lower()


def test_hotwords_come_from_a_file(beckett, quick, tmp_path):
    (tmp_path / "terms.txt").write_text("FailBetter™, 1, fail better\n")
    result = run("transcribe", *quick, beckett, "--hotwords", tmp_path / "terms.txt", LC_ALL="C")
    assert "FailBetter™" in result.stdout


def test_a_list_is_shown_as_it_is_understood(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_bytes("Begriff;Aussprache\nŁódź;woodge\nAcme, Inc.;\n".encode("cp1250"))
    named = run("hotwords", "show", "--encoding", "cp1250", path)
    header = "term,strength,sounds like,replacement\n"
    assert (named.stdout, named.stderr) == (f'{header}Łódź,1,woodge\n"Acme, Inc."\n', "")
    unnamed = run("hotwords", "show", path)
    assert (unnamed.returncode, "£ódŸ" in unnamed.stdout) == (0, True)
    assert "read as windows-1252" in unnamed.stderr


def test_a_list_fails_alike_wherever_it_is_named(beckett, tmp_path):
    (tmp_path / "terms.txt").write_bytes("Zoë".encode("cp1252"))
    for command in (["hotwords", "show"], ["transcribe", beckett, "--hotwords"]):
        assert_refused(run(*command, tmp_path / "terms.txt", "--encoding=utf-8"), "not in utf-8")


HOSTILE = "\x1b]0;title\x07\x9b2J"


@pytest.mark.parametrize(
    "command",
    [["transcribe"], ["transcribe", "--format=json"], ["transcribe", "--format=srt"]],
)
def test_no_escape_in_a_name_or_a_replacement_reaches_the_terminal(
    command, sentence, quick, tmp_path
):
    (tmp_path / "terms.txt").write_text(f'times,0,,"one{HOSTILE}\ntwo\u2028three"')
    talk = sentence.rename(tmp_path / f"talk{HOSTILE}.wav")
    result = run(*command, talk, "--hotwords", tmp_path / "terms.txt", *quick)
    assert "title" in result.stdout
    assert result.stdout.replace("\n", "").isprintable()
    if "--format=srt" not in command:
        assert len(result.stdout.splitlines()) == 1
    if "--format=json" in command:
        assert json.loads(result.stdout)["file"] == str(talk)


def test_listen_gives_one_harmless_line_for_each_sentence(sentence, quick, tmp_path):
    (tmp_path / "terms.txt").write_text(f'times,0,,"one{HOSTILE}\ntwo"')
    result = run("listen", "--input", sentence, "--hotwords", tmp_path / "terms.txt", *quick)
    assert "title" in result.stdout
    assert result.stdout.removesuffix("\n").isprintable()


def test_no_escape_in_a_message_reaches_the_terminal(tmp_path):
    (tmp_path / "terms.txt").write_text(f"a\nb,c{HOSTILE} d\n")
    for arguments in (
        ["hotwords", "show", tmp_path / "terms.txt"],
        ["transcribe", f"gone\n{HOSTILE}.wav"],
        ["transcribe", f"--no{HOSTILE}"],
        ["hotwords", "show", "a", f"extra{HOSTILE}"],
    ):
        result = run(*arguments)
        assert "title" in result.stderr.splitlines()[-1]
        assert result.stderr.replace("\n", "").isprintable()


def test_a_full_disk_on_standard_output_is_one_line(sentence, quick, tmp_path):
    (tmp_path / "terms.txt").write_text("Zoë")
    for arguments in (
        ["transcribe", sentence, sentence, *quick],
        ["listen", "--json", "--input", sentence, *quick],
        ["hotwords", "show", tmp_path / "terms.txt"],
        ["models", "list"],
    ):
        with Path("/dev/full").open("w") as full:
            result = subprocess.run(
                [COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True
            )
        (message,) = result.stderr.splitlines()
        assert (result.returncode, "No space left" in message) == (1, True)


@pytest.mark.long
def test_text_is_polished_only_on_request(say):
    said = say("The price went up by twenty five percent, I mean, by thirty percent.")
    polished = "The price went up by 30%.\n"
    assert "I mean" in run("transcribe", said).stdout
    assert run("transcribe", said, "--polish").stdout == polished
    assert (
        run("listen", "--input", said, "--pause=2", "--language=en", "--polish").stdout == polished
    )
    transcriber = Transcriber(language="en", polish=True)
    (segment,) = transcriber.transcribe(said).segments
    *_, final = transcriber.listen(file=said, pause=2)
    for result in (segment, final):
        assert [word.text for word in result.words] == result.text.split() == polished.split()


def test_listen_says_when_it_is_ready_and_finishes_with_its_input(two_cities, quick):
    command = [COMMAND, "listen", "--input", "-", "--json", *quick]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        first = json.loads(process.stdout.readline())
        assert first == {"type": "listening", "text": "", "start": 0, "end": 0}
        pcm = (two_cities * 32767).astype("<i2").tobytes()
        output, _ = process.communicate(pcm + b"\0")
    finals = [e["text"] for e in map(json.loads, output.splitlines()) if e["type"] == "final"]
    assert process.returncode == 0
    assert "best of times" in finals[0]
    assert "comparison only" in finals[-1]


def test_ctrl_c_finishes_the_sentence(sound, beckett, quick):
    command = [COMMAND, "listen", "--json", "--pause", "10", *quick]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        sound.play(beckett)
        next(line for line in process.stdout if "fail" in line.lower())
        process.send_signal(signal.SIGINT)
        last = json.loads(process.stdout.readlines()[-1])
    assert (process.returncode, last["type"]) == (0, "final")
    assert "ever tried" in last["text"].lower()


def test_models_are_installed_listed_and_removed(tmp_path):
    def state():
        lines = run("models", "list", DICTATION_MODELS=str(tmp_path)).stdout.splitlines()
        return [line.split()[0] for line in lines if " installed " in line]

    assert (
        run("models", "install", "moonshine-tiny", DICTATION_MODELS=str(tmp_path)).returncode == 0
    )
    assert state() == ["moonshine-tiny"]
    assert run("models", "remove", "moonshine-tiny", DICTATION_MODELS=str(tmp_path)).returncode == 0
    assert state() == []


def test_no_microphone_even_though_there_is_system_audio(start_sound_server):
    start_sound_server(microphone=False)
    assert_refused(run("listen"), "No microphone", "Plug one in")


def test_no_portaudio(with_prelude):
    assert_refused(run("listen", **with_prelude(NO_PORTAUDIO)), "PortAudio", "libportaudio2")


@pytest.mark.parametrize("display", [None, ":917"])
def test_no_display(display):
    result = run(DISPLAY=display, WAYLAND_DISPLAY=None, QT_QPA_PLATFORM=None, XDG_SESSION_TYPE=None)
    assert_refused(result, "display", "dictation transcribe")


def test_no_network(beckett, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        result = run("transcribe", beckett, HF_ENDPOINT=endpoint, DICTATION_MODELS=str(tmp_path))
    assert_refused(result, "whisper-base could not be downloaded", "internet connection")


def test_an_unknown_model(beckett):
    assert_refused(run("transcribe", beckett, "--model", "huge"), "“huge”", "whisper-base")
    assert_refused(run("models", "install", "huge"), "“huge”", "whisper-base")


def test_an_incomplete_model_folder(beckett, tmp_path):
    arguments = ("transcribe", beckett, "--model", tmp_path)
    assert_refused(run(*arguments), "holds no model")
    (tmp_path / "config.json").write_text("{}")
    assert_refused(run(*arguments), "lacks model.safetensors", "Copy the missing files")
    shutil.copy(makers_assets() / "tiny-en" / "encoder_model.ort", tmp_path)
    assert_refused(run(*arguments), "lacks decoder_model_merged", "Copy the missing files")


@pytest.mark.parametrize("content", [None, b"", b"not audio" * 999, b"RIFF\0\0\0\0WAVEfmt "])
@pytest.mark.parametrize("command", [["transcribe"], ["listen", "--input"]])
def test_an_unreadable_file(tmp_path, command, content):
    if content is not None:
        (tmp_path / "talk.wav").write_bytes(content)
    assert_refused(run(*command, tmp_path / "talk.wav"), "talk.wav")


@pytest.mark.parametrize(
    ("option", "phrase"), [("--language=klingon", "Use auto or"), ("--boost=nan", "from 0 to 3")]
)
def test_a_bad_option(beckett, option, phrase):
    assert_refused(run("transcribe", beckett, option), phrase)


WATCHFUL = """
import os, sys
unwanted = ("PySide6", "sounddevice", "torch", "huggingface_hub")
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print("telemetry off:", os.environ.get("ORT_DISABLE_TELEMETRY"), file=sys.stderr)
    elif event == "import" and arguments[0] in unwanted:
        print("imported", arguments[0], file=sys.stderr)
    elif event in ("socket.connect", "socket.getaddrinfo"):
        print("network", arguments, file=sys.stderr)
sys.addaudithook(watch)
"""


def test_a_file_needs_no_qt_portaudio_network_or_telemetry(beckett, with_prelude, load_engine):
    load_engine("whisper-base")
    result = run("transcribe", beckett, ORT_DISABLE_TELEMETRY=None, **with_prelude(WATCHFUL))
    assert result.stderr.splitlines() == ["telemetry off: 1"]
    assert "fail better" in result.stdout.lower()


def test_the_wheel_works_outside_the_checkout(beckett, quick, tmp_path):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT]
    subprocess.run(pip, check=True)
    outside = {"command": sys.executable, "cwd": tmp_path, "PYTHONPATH": str(site)}
    assert str(site) in run("-c", "import dictation; print(dictation.__file__)", **outside).stdout
    assert (
        "fail better"
        in run("-m", "dictation", "transcribe", beckett, *quick, **outside).stdout.lower()
    )
    for asset in filter(Path.is_file, (ROOT / "dictation" / "assets").rglob("*")):
        assert (site / asset.relative_to(ROOT)).is_file()
