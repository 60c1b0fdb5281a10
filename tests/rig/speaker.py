"""From a final to a desktop's app, without a microphone or a model."""

import re
import threading

from dictation import DictationError, Segment, Word
from dictation.app.controller import Controller
from dictation.app.state import Destination
from dictation.models.library import Library
from dictation.pipeline.recognizer import Final
from dictation.transcript import Alternative
from tests.rig.settings import save_settings


def segment(text, language="en"):
    words = tuple(Word(text=word, start=0, end=0, confidence=1) for word in text.split())
    return Segment(text=text, start=0, end=0, language=language, words=words)


def weighed(script):
    """A final with close calls. In "Zoë{Joey}" the term won, and in "Joey{*Zoë}" it lost.

    In "a{2:*apixaban} pixabin" the other reading is of two words.
    """
    words = []
    for written in script.split():
        text, word = re.sub(r"{.*}", "", written), {}
        if other := re.search(r"{(?:(\d):)?(\*?)(.*)}", written):
            count, lost, reading = other.groups()
            term = reading if lost else None
            alternative = Alternative(text=reading, words=int(count or 1), behind=1, hotword=term)
            word = {"alternatives": (alternative,), "hotword": None if lost else text.strip(".,")}
        words.append(Word(text=text, start=0, end=0, confidence=1, **word))
    text = " ".join(word.text for word in words)
    return Segment(text=text, start=0, end=0, language="en", words=tuple(words))


class Speaker(Controller):
    """A controller that is handed finals. Without a desktop they go to the transcript."""

    def __init__(self, folder, *, desktop=True, **settings):
        save_settings(folder, **settings)
        super().__init__(folder, Library())
        self.seen = []
        self.reports.connect(self.seen.append)
        if desktop:
            self.join_desktop()
        self.apps = self.outputs.apps

    @property
    def problems(self):
        return [str(each) for each in self.seen if isinstance(each, DictationError)]

    def begin(self):
        """The target of speech that begins now."""
        return self.outputs.target(Destination.FOCUSED_APP)

    def send(self, text, target=None):
        self.write(target or self.begin(), segment(text))

    def write(self, target, heard, join=None, sound=None):
        self.outputs.writer(target).send(target, Final(heard, join), sound)

    def show(self, target, live_words):
        self.outputs.writer(target).show(target, live_words)

    def wait(self):
        self.settled_state()
        done = threading.Event()
        self.outputs.then(done.set)
        assert done.wait(60)
        self.settled_state()

    def say(self, *texts):
        for text in texts:
            self.send(text)
            self.wait()
