"""The window's settings, in a TOML file that people may edit."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path

import tomlkit

from dictation.hotword import DEFAULT_BOOST, check_boost
from dictation.storage.files import StoredFile, check_version

VERSION = 1


@dataclass(frozen=True)
class Settings:
    """An empty text leaves the choice to the system, or to the app's default."""

    model: str = ""
    microphone: str = ""
    language: str = ""
    appearance: str = ""
    vad: str = "silero"
    pause: float = 0.5
    boost: float = DEFAULT_BOOST


def settings_file(folder: Path) -> StoredFile[Settings]:
    # Kept between reading and writing, so that the user's comments and other keys survive.
    document = tomlkit.document()

    def parse(data: bytes) -> Settings:
        nonlocal document
        parsed = tomlkit.parse(data.decode("utf-8-sig"))
        values = parsed.unwrap()
        check_version(values.get("version"), VERSION)
        known = [field for field in fields(Settings) if field.name in values]
        for field in known:
            is_text = isinstance(field.default, str)
            if not isinstance(values[field.name], str if is_text else (int, float)):
                raise ValueError(f"{field.name} must be {'in quotes' if is_text else 'a number'}")
        settings = Settings(**{field.name: values[field.name] for field in known})
        check_boost(settings.boost)
        document = parsed
        return settings

    def dump(settings: Settings) -> bytes:
        for name, value in ({"version": VERSION} | asdict(settings)).items():
            if document.get(name) != value:
                document[name] = value
        return tomlkit.dumps(document).encode()

    return StoredFile(folder / "settings.toml", parse, dump)
