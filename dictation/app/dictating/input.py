"""The app's microphone: closed between uses, unless the user wants it kept ready."""

from dictation.audio.devices import Device, list_microphones
from dictation.audio.microphone import Microphone
from dictation.audio.reconnecting import Reconnecting, Sleeps
from dictation.audio.sources import Source
from dictation.audio.standby import Standby


class Input:
    def __init__(self, sleeps: Sleeps) -> None:
        self._sleeps = sleeps
        self.microphones: tuple[Device, ...] = ()
        self._name: str | None = None
        self._standby: Standby | None = None

    def choose(self, name: str, keep_ready: bool) -> None:
        if (name or None) != self._name or not keep_ready:
            self.close()
        self._name = name or None
        if keep_ready and self._standby is None:
            self._standby = Standby(self._name)

    def source(self) -> Source:
        if self._standby and not self._standby.is_open:
            self._standby = Standby(self._name)  # the default may be another one by now
        return Reconnecting(self._standby or Microphone(self._name), self._sleeps)

    def refresh(self, *, is_in_use: bool) -> None:
        if not is_in_use:
            self.close()  # an open stream hides new devices from PortAudio; `choose` opens it again
        self.microphones = tuple(list_microphones())

    def close(self) -> None:
        if self._standby:
            self._standby.close()
            self._standby = None
