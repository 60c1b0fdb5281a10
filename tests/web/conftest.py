"""Every server here is started by its test, on loopback."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager

import openai
import pytest

from dictation.pipeline.events import Event
from dictation.transcript import Word
from dictation.web.networks import THIS_COMPUTER
from dictation.web.room import Room

KEY = "sk-test"


def client_for(address, key=KEY):
    """The official client. It checks each answer against its types."""
    assert address.startswith("http://127.0.0.1:")
    return openai.OpenAI(
        base_url=address,
        api_key=key,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(trust_env=False),
        _strict_response_validation=True,
    )


@contextmanager
def running(home, *arguments, stdin=None, **environment):
    """The command, with all of its files under `home`."""
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR"), str(home))
    with subprocess.Popen(
        [sys.executable, "-m", "dictation", *map(str, arguments)],
        env=os.environ | homes | {"DICTATION_API_KEY": ""} | environment,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def said(text, settled=None, speaker="", language="en"):
    """A final, or with `settled` a partial."""
    words = tuple(
        Word(text=word, start=0, end=0, confidence=1, speaker=speaker) for word in text.split()
    )
    kind, settled = ("final", len(words)) if settled is None else ("partial", settled)
    return Event(type=kind, text=text, words=words, settled=settled, language=language)


@pytest.fixture
def room():
    with closing(Room(THIS_COMPUTER, 0)) as opened:
        yield opened
