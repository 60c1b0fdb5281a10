"""Makes the two lists of medicines in assets/terms.

Usage: python -m scripts.medicines WHEEL, the wheel of drug-named-entity-recognition 2.0.9.
"""

import bz2
import io
import lzma
import pickle
import re
import sys
import zipfile
from pathlib import Path

from wordfreq import zipf_frequency

ASSETS = Path(__file__).parent.parent / "dictation" / "assets"
DATA = "drug_named_entity_recognition/drug_ner_dictionary.pkl.bz2"
ONE_WORD = re.compile("[a-z]{5,20}")
# On the Zipf scale. "Insulin" needs no hotword, and "iron" is seldom meant as a medicine.
WELL_KNOWN, EVERYDAY = 3.3, 4.0


class DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> None:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def main(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        data = DataOnly(io.BytesIO(bz2.decompress(archive.read(DATA)))).load()
    drugs = data["drug_canonical_to_data"]
    in_use = {name for name, facts in drugs.items() if {"medline_plus_id", "nhs_url"} & set(facts)}
    generic = {name for name, facts in drugs.items() if "drugbank_id" in facts}
    # Brands are not told from other synonyms. Those that people write are nearly all brands.
    brands = {
        name
        for name, meant in data["drug_variant_to_canonical"].items()
        if ONE_WORD.fullmatch(name) and in_use.intersection(meant) and zipf_frequency(name, "en")
    }

    # Many stand only in a longer name, as "metoprolol" in "metoprolol tartrate".
    parts = {word for name in in_use for word in name.split()} & generic
    pages = (drugs[name].get("nhs_url", "").rstrip("/").rpartition("/")[2] for name in in_use)
    british = {page.partition("-")[0] for page in pages} & set(data["drug_variant_to_canonical"])
    common = rarer_than(WELL_KNOWN, in_use | parts | british)
    (ASSETS / "terms" / "medicines.txt").write_text("\n".join(sorted(common)) + "\n")
    others = "\n".join(sorted(rarer_than(EVERYDAY, generic | brands | in_use) - common))
    (ASSETS / "terms" / "other-medicines.txt.xz").write_bytes(lzma.compress(others.encode()))


def rarer_than(zipf: float, names: set[str]) -> set[str]:
    return {
        name for name in names if ONE_WORD.fullmatch(name) and zipf_frequency(name, "en") < zipf
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
