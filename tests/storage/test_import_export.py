import csv
import io
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import DictationError, Hotword
from dictation.hotwords.lists import parse_hotwords
from dictation.hotwords.lists.writing import as_csv, as_lines
from dictation.hotwords.term import merge
from dictation.storage.import_export import LARGEST_FILE, export_hotwords, import_hotwords

CLEAN = "Zoë\nkubectl,1.5,cube control\nO’Brien\n"
EXPECTED = (Hotword("Zoë"), Hotword("kubectl", 1.5, ("cube control",)), Hotword("O’Brien"))


@pytest.fixture
def read(tmp_path):
    def write_and_import(data):
        path = tmp_path / "terms.txt"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return import_hotwords(path)

    return write_and_import


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n,,\n"),
        CLEAN + "zoë\nkubectl\n",
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("1.5", "1,5"),
        CLEAN.replace("1.5", '"1,5"'),
        CLEAN.replace("1.5", "1.5E+00"),
        "Term,Strength,Sounds like\n" + CLEAN,
        "Hotwords\n" + CLEAN,
        "# for work, mostly\n" + CLEAN,
        "My list, March\n\nword;boost;sounds_like\n" + CLEAN.replace(",", ";"),
        "Notes,Sounds like,Term,Strength\na,,Zoë\nb,cube control,kubectl,1.5\n,,O’Brien,\n",
    ],
)
def test_files_as_people_save_them_read_the_same(read, saved):
    assert read(saved) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "term", ["é", "Zoë", "Jérôme", "Müller’s", "C++", "ÅÄÖ", "naïve café", "Fail™"]
)
def test_short_files_are_decoded_rightly(read, term, encoding):
    assert read(term.encode(encoding)) == (Hotword(term),)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Zoë, New York, C#", ["Zoë", "New York", "C#"]),
        ("Alice,Bob\n", ["Alice", "Bob"]),
        ("Windows 11\n#metoo\n東京\nДом", ["Windows 11", "#metoo", "東京", "Дом"]),
        ('"Smith, John"\nterm', ["Smith, John", "term"]),
        ("", []),
    ],
)
def test_plain_lists(read, text, terms):
    assert [hotword.term for hotword in read(text)] == terms


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\n\nkubectl, cube control\n", "Line 3 has “cube control” where the strength belongs"),
        ("a\nkubectl,1,5\n", "Line 2 has “1,5”, which may be one number or two columns"),
        ("a\nb,50\n", "Line 2: The strength of “b” is 50"),
        ("a\n---\n", "Line 2: The hotword “---” has no letter"),
        ('a\n"b\nc\n', "Line 2 cannot be read"),
        ("a\n" + "x" * 201, "Line 2: .* has 201 characters"),
        pytest.param("x" * 1_000_000, "Line 1", id="one long line"),
        pytest.param("\n".join(f"w{n}" for n in range(100_001)), "more than 100,000", id="many"),
        pytest.param("w\n" * 1_000_000, "over 300,000 lines", id="a million"),
        ("Zoë,Ng,Sales\nTom,Li,Legal\n", "Line 1 has “Ng” where the strength belongs"),
        ("Term,Sounds like\n,zo ee\n", "Line 2 has no term"),
        pytest.param(b"a" * (LARGEST_FILE + 1), "larger than 20 MB", id="large"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "not plain text"),
    ],
)
@pytest.mark.slow
def test_what_is_ambiguous_or_too_much_is_refused(read, content, message):
    with pytest.raises(DictationError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("terms", "encoding"),
    [
        ("Łódź\nWałęsa", "cp1250"),
        ("Синергия\nДом", "cp1251"),
        ("幽霊\n東京", "cp932"),
        ("Zoë\nMüller", "cp850"),
        ("Zoë\nMüller", "mac_roman"),
    ],
)
def test_a_file_that_is_not_unicode_gets_a_notice_and_is_right_once_named(
    tmp_path, terms, encoding
):
    path, notices = tmp_path / "terms.txt", []
    path.write_bytes(terms.encode(encoding))
    assert import_hotwords(path, encoding, notices.append) == tuple(map(Hotword, terms.split()))
    assert notices == []
    with suppress(DictationError):  # the wrong letters may be no letters at all
        import_hotwords(path, None, notices.append)
    assert re.search("not Unicode, and is read as (windows-1252|iso-8859-1)", notices[0])


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("utf-8", "not in utf-8"), ("klingon", "no encoding called"), ("hex", "no encoding called")],
)
def test_a_named_encoding_is_used_or_refused(tmp_path, encoding, message):
    (tmp_path / "terms.txt").write_bytes("Zoë".encode("cp1252"))
    with pytest.raises(DictationError, match=message):
        import_hotwords(tmp_path / "terms.txt", encoding)


def test_an_empty_file_gets_one_notice(tmp_path, caplog):
    (path := tmp_path / "terms.txt").touch()
    notices = []
    assert import_hotwords(path, None, notices.append) == ()
    assert (notices, caplog.messages) == ([f"{path} holds no terms."], [])


awkward = st.text("ab1é東 ,;\t\"'=+-@#|\\", max_size=6).filter(lambda t: any(map(str.isalnum, t)))
terms = awkward | st.sampled_from(["term", "Words", "sep=a", "# a", "=SUM(A1)", "1. a", "* a"])
terms |= st.sampled_from(["a:2", "a - b", "a\\b", "7", "[[a]]", "`a`", "a:", "#LID 1", "{\\rtf"])
hotwords = st.builds(
    Hotword,
    terms,
    st.sampled_from([1, 1, 0, -2, 1.25]),
    st.lists(terms, max_size=2).map(tuple),
    st.none() | terms | st.just("Yours,\n\nZoë"),
)


@settings(max_examples=500)
@given(st.lists(hotwords, max_size=4).map(merge), st.sampled_from([as_csv, as_lines]))
def test_an_export_imports_back_unchanged(listed, written):
    assert parse_hotwords(written(listed)) == listed


@given(st.lists(hotwords, max_size=4))
def test_no_exported_text_is_a_formula(listed):
    for term, _strength, *rest in ([*row, ""] for row in csv.reader(io.StringIO(as_csv(listed)))):
        assert not any(cell.startswith(tuple("=+-@")) for cell in (term, *rest))


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv"])
def test_exported_files_import_back(tmp_path, name):
    export_hotwords(tmp_path / name, EXPECTED)
    assert import_hotwords(tmp_path / name) == EXPECTED
