"""Makes the sentences that Parakeet hears first when it must keep to a language. Needs espeak-ng.

A robot's voice serves better than a person's: the model takes the language from it, and does not
take what follows for the rest of its sentence.
"""

import io
import subprocess

import numpy as np
import soundfile
import soxr

from dictation.engines.parakeet.language import PRIMERS
from dictation.transcript import SAMPLE_RATE

SENTENCES = {
    "bg": "Сега искам да кажа нещо на български.",
    "cs": "Teď bych chtěl něco říct česky.",
    "da": "Nu vil jeg gerne sige noget på dansk.",
    "de": "Ich möchte jetzt etwas auf Deutsch sagen.",
    "el": "Τώρα θέλω να πω κάτι στα ελληνικά.",
    "en": "I would like to say something in English now.",
    "es": "Ahora quiero decir algo en español.",
    "et": "Ma tahan nüüd midagi eesti keeles öelda.",
    "fi": "Haluan nyt sanoa jotakin suomeksi.",
    "fr": "Je voudrais maintenant dire quelque chose en français.",
    "hr": "Sada želim nešto reći na hrvatskom jeziku.",
    "hu": "Most szeretnék valamit mondani magyarul.",
    "it": "Adesso vorrei dire qualcosa in italiano.",
    "lt": "Dabar noriu kai ką pasakyti lietuviškai.",
    "lv": "Tagad es gribu kaut ko pateikt latviešu valodā.",
    "mt": "Issa nixtieq ngħid xi ħaġa bil-Malti.",
    "nl": "Ik wil nu graag iets in het Nederlands zeggen.",
    "pl": "Teraz chcę coś powiedzieć po polsku.",
    "pt": "Agora eu quero falar uma coisa em português.",
    "ro": "Acum vreau să spun ceva în limba română.",
    "ru": "Сейчас я хочу сказать что-то по-русски.",
    "sk": "Teraz by som chcel niečo povedať po slovensky.",
    "sl": "Zdaj bi rad nekaj povedal v slovenščini.",
    "sv": "Nu vill jag säga något på svenska.",
    "uk": "Зараз я хочу щось сказати українською мовою.",
}
# Where the model understands another voice or pace better: its name, and words a minute.
VOICES = {
    "bg": ("bg+f5", 125),
    "el": ("el+klatt4", 125),
    "en": ("en-us", 160),
    "et": ("et+m3", 125),
    "pl": ("pl+Michael", 160),
    "pt": ("pt-br", 160),
    "sk": ("sk+m3", 160),
}
# Digital silence would skew the features, which are normalised.
NOISE = 1e-3


def main() -> None:
    PRIMERS.mkdir(exist_ok=True)
    for language, sentence in SENTENCES.items():
        voice, pace = VOICES.get(language, (language, 160))
        espeak = ["espeak-ng", "--stdout", "-v", voice, "-s", str(pace), sentence]
        spoken, rate = soundfile.read(io.BytesIO(subprocess.check_output(espeak)))
        audio = np.pad(soxr.resample(spoken, rate, SAMPLE_RATE), (SAMPLE_RATE // 10, 0))
        audio += np.random.default_rng(0).normal(0, NOISE, len(audio))
        soundfile.write(PRIMERS / f"{language}.ogg", audio, SAMPLE_RATE)


if __name__ == "__main__":
    main()
