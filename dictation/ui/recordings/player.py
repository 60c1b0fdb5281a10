"""The bar that plays a recording."""

import math
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from dictation.audio.playback import Playback, Sound
from dictation.errors import DictationError
from dictation.text.paragraphs import clock_time
from dictation.transcript import Word
from dictation.ui.pickers import Picker
from dictation.ui.widgets import button, label, row

_SPEEDS = [(f"{speed}×", speed) for speed in ("0.5", "0.75", "1", "1.25", "1.5", "2")]
_AROUND_WORD_S = 0.25
_TICK_MS = 40
_CLOSING_S = 1.0


class PlayerBar(QWidget):
    moved = Signal(float, bool)
    """The time, and whether the user jumped there."""
    unreadable = Signal(DictationError)
    failed = Signal(DictationError)

    def __init__(self) -> None:
        super().__init__()
        self.position_s = 0.0
        self.is_playing = False
        """Hearing a single word does not count."""
        self._sound: Sound | None = None
        self._playback: Playback | None = None
        self.play_button = button("Play", self.toggle)
        self.play_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 32)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(60)
        self.slider.setAccessibleName("Position in seconds")
        self.slider.actionTriggered.connect(lambda: self.seek(self.slider.sliderPosition()))
        self.clock = label(role="note")
        self.speed = Picker("Speed", lambda _: self._start_again())
        self.speed.offer(_SPEEDS, "1")
        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self._tick)
        layout = row(self.play_button, self.slider, self.clock, self.speed, stretch=self.slider)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def load(self, file: Path, track: int | None, *, is_private: bool) -> None:
        self.unload()
        self._sound = Sound(file, track, is_private=is_private)
        self._ticks.start()

    def unload(self) -> None:
        if self._playback:
            self._playback.stop(_CLOSING_S)
        self.pause()
        if self._sound:
            self._sound.close()
        self._sound = None

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
        else:
            self._play(self.position_s)
            self.moved.emit(self.position_s, True)

    def pause(self) -> None:
        if self._playback:
            self._playback.stop()
        self._playback, self.is_playing = None, False
        self.play_button.setText("Play")

    def seek(self, seconds: float) -> None:
        self.position_s = max(0.0, seconds)
        self._start_again()
        self._show_position()
        self.moved.emit(self.position_s, True)

    def hear(self, word: Word) -> None:
        """While it plays, go on from there. Otherwise play the word alone."""
        self.position_s = word.start
        if self.is_playing:
            self._start_again()
        else:
            self._play(max(0.0, word.start - _AROUND_WORD_S), word.end + _AROUND_WORD_S)

    def change_speed(self, steps: int) -> None:
        self.speed.setCurrentIndex(min(max(0, self.speed.currentIndex() + steps), len(_SPEEDS) - 1))
        self._start_again()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a minimised window may play on
            self.pause()

    def _start_again(self) -> None:
        if self.is_playing:
            self._play(self.position_s)

    def _play(self, start_s: float, end_s: float = math.inf) -> None:
        self.pause()
        if self._sound:
            self._playback = Playback(self._sound, start_s, float(self.speed.currentData()), end_s)
            self.is_playing = end_s == math.inf
            self.play_button.setText("Pause" if self.is_playing else "Play")
            self._ticks.start()

    def _tick(self) -> None:
        sound, playback = self._sound, self._playback
        if playback and self.is_playing:
            self.position_s = playback.position_s
            self.moved.emit(self.position_s, False)
        if playback and playback.is_over:
            if playback.error:
                self.failed.emit(playback.error)
            elif self.is_playing:
                self.position_s = 0.0
            self.pause()
        if not playback and (sound is None or sound.is_whole):
            self._ticks.stop()
            if sound and sound.error:
                self.unreadable.emit(sound.error)
        self._show_position()

    def _show_position(self) -> None:
        length_s = self._sound.length_s if self._sound else 0
        self.slider.setMaximum(int(length_s))
        if not self.slider.isSliderDown():
            self.slider.setValue(int(self.position_s))
        self.clock.setText(f"{clock_time(self.position_s)} / {clock_time(length_s)}")
