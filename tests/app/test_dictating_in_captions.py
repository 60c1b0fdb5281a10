from contextlib import closing

from dictation.app.state import Caption, CaptionHealth, Health, Phase, TranscriptEdit
from tests.app.test_presses import Presser
from tests.rig.desktop import wait_for


def test_what_is_dictated_is_not_captioned_and_captions_run_no_commands(
    tmp_path, sound, sentence, say
):
    def captions():
        return " ".join(e.event.text for e in app.seen if isinstance(e, Caption)).lower()

    def written():
        return "".join(e.write for e in app.seen if isinstance(e, TranscriptEdit))

    with closing(Presser(tmp_path, caption_source="microphone", polish=True)) as app:
        app.caption(True)
        wait_for(
            lambda: any(isinstance(e, CaptionHealth) and e.kind is Health.QUIET for e in app.seen)
        )
        app.start()
        app.wait_until(Phase.LISTENING)
        sound.play(sentence).wait()
        app.stop()
        wait_for(lambda: "best of" in written() and not app.sessions)
        sound.play(say("That is all for today. Press enter.")).wait()
        wait_for(lambda: "press" in captions())
        assert "best" not in captions()
        assert "\n" not in written()
        assert (app.state.captioning, app.problems) == (True, [])
