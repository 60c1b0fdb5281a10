"""The volume of the speakers. macOS has none for each program."""

import subprocess

from dictation.desktop.media.volumes import Levels, Stream


class MacMixer:
    factor = 0.5
    step = 0.03  # under half of what a volume key changes

    def streams(self) -> list[Stream]:
        answer = _script("{output volume, output muted} of (get volume settings)")
        percent, _, muted = answer.partition(", ")
        # It is "missing value" for a device without a volume, such as a screen.
        # Setting the volume would unmute it, so a muted Mac is neither lowered nor put back.
        is_audible = percent.isdigit() and int(percent) > 0 and muted != "true"
        return [Stream("speakers", "speakers", (int(percent) / 100,))] if is_audible else []

    def set_levels(self, stream: Stream, levels: Levels) -> None:
        _script(f"set volume output volume {max(1, round(100 * levels[0]))}")

    def is_captioned(self) -> bool:
        return False  # the sound is taken before the volume applies

    def close(self) -> None:
        pass


def _script(line: str) -> str:
    command = ["/usr/bin/osascript", "-e", line]
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=5)
    except subprocess.SubprocessError as error:
        raise OSError("macOS does not let the volume be changed") from error
    return done.stdout.strip()
