"""The judge in the running app."""

import threading

from dictation.app.judging import AppJudge
from dictation.errors import DictationError
from dictation.models.library import Library
from tests.rig.speaker import Speaker
from tests.text.speaking import heard


def test_dictation_asks_the_judge_and_records_what_was_dropped(tmp_path):
    speaker = Speaker(tmp_path, desktop=False, polish=True)
    for text in ("He has a damaged colon.", "Come on Monday, no wait, Friday period."):
        speaker.write(speaker.begin(), heard(text))
    speaker.wait()
    second, first = speaker.history.search("", 2)
    speaker.close()
    assert (first.text, first.dropped_spans) == ("He has a damaged colon.", [])
    assert (second.text, second.dropped_spans) == ("Come on Friday.", [(8, 24)])


def test_a_command_works_although_another_language_was_detected(tmp_path):
    speaker = Speaker(tmp_path, desktop=False, language="auto")
    for text in ("Spell K U B E", "To je comma dobré."):
        speaker.write(speaker.begin(), heard(text, "cs"))
    speaker.wait()
    texts = [entry.text for entry in speaker.history.search("", 2)]
    speaker.close()
    assert texts == ["To je comma dobré.", "kube"]


def test_no_sentence_waits_for_the_download_and_a_failure_is_told(tmp_path, monkeypatch):
    may_fail, notices = threading.Event(), []

    def download(library, watcher):
        may_fail.wait(30)
        raise DictationError("No network.", "Connect.")

    monkeypatch.setattr(Library, "load_judge", download)
    judge = AppJudge(Library(tmp_path), notices.append)
    assert judge(["One.", "Two."]) == judge(["Three."]) == ()
    may_fail.set()
    judge.close(30)
    assert ["fetching" in each.cause for each in notices] == [True, False]
    assert "No network." in notices[1].cause
