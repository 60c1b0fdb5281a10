"""Makes assets/sounds/english.txt.xz from cmudict.dict. Usage: pronunciations.py CMUDICT"""

import lzma
import re
import sys
from pathlib import Path

TARGET = Path(__file__).parent.parent / "dictation" / "assets" / "sounds" / "english.txt.xz"
LONGEST = 20
# The other sounds are the same letter in lower case.
SOUNDS = {
    "AA": "A",
    "AE": "a",
    "AH": "@",
    "AO": "o",
    "AW": "W",
    "AY": "Y",
    "EH": "e",
    "ER": "@r",
    "EY": "E",
    "IH": "i",
    "IY": "I",
    "OW": "O",
    "OY": "oI",
    "UH": "u",
    "UW": "U",
    "CH": "C",
    "DH": "D",
    "HH": "h",
    "JH": "J",
    "NG": "N",
    "SH": "S",
    "TH": "T",
    "ZH": "Z",
}


def main(source: Path) -> None:
    entries: list[tuple[str, str]] = []
    for line in source.read_text("utf-8").splitlines():
        heading, *phones = re.sub(r"\d", "", line.partition("#")[0]).split()
        word = heading.removesuffix("()")
        sounds = "".join(SOUNDS.get(phone, phone.lower()) for phone in phones)
        if re.fullmatch("[a-z][a-z']*", word) and max(len(word), len(sounds)) <= LONGEST:
            entries.append((word, sounds))
    ordered = sorted(dict.fromkeys(entries), key=lambda entry: entry[0])
    text = "".join(f"{word} {sounds}\n" for word, sounds in ordered)
    TARGET.write_bytes(lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
