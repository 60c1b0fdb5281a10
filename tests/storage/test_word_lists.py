"""Lists as other programs save them and as people type them."""

import io
import json
import plistlib
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from dictation import DictationError, Hotword
from dictation.cli.hotwords import show
from dictation.hotwords.lexicon import Lexicon
from dictation.hotwords.lists import table_of_text
from dictation.storage.hotwords import parse_hotwords
from dictation.storage.import_export import import_hotwords

NAMES = (Hotword("Niamh"), Hotword("Göteborg"))
SPOKEN = (Hotword("Niamh", 1, ("neev",)), Hotword("Göteborg"))
WEIGHTED = (Hotword("Niamh", 2), Hotword("Qt6", 0.5))
PEOPLE = (Hotword("Niamh O'Neill"), Hotword("José Li"))
SHORTCUTS = (Hotword("brb", replacement="Back soon!"), Hotword("Niamh"))
GBOARD = "# Gboard Dictionary version:2\n# Gboard Dictionary format:shortcut\tword\n"
GBOARD += "brb\tBack soon!\ten-GB\t\n\tNiamh\t\t\n"
REPLACEMENTS = [{"shortcut": "brb", "phrase": "Back soon!"}, {"shortcut": "", "phrase": "Niamh"}]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def excel(*sheets):
    """Each sheet maps addresses to values."""
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    for cells in sheets:
        sheet = workbook.create_sheet()
        for address, value in cells.items():
            sheet[address] = value
    workbook.save(data)
    return data.getvalue()


def opendocument(*rows, repeats=1):
    """Empty rows and cells run on to the edge of the sheet, as LibreOffice saves them."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    body = "".join(row.format(repeats, "".join(map(cell.format, each)) + rest) for each in rows)
    content = (
        '<office:document-content><office:body><office:spreadsheet><table:table table:name="A">'
        f"{body}{row.format(1_000_000, rest)}"
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})


CLEAR = {
    "word.dic": ("#LID 1033\r\nNiamh\r\nGöteborg\r\n".encode("utf-16"), NAMES),
    "CUSTOM.DIC": ("TCP/IP\nAcme, Inc.\n", (Hotword("TCP/IP"), Hotword("Acme, Inc."))),
    "standard.dic": ("OOoUserDict1\nlang: sv\ntype: positive\n---\nNiamh\nGö=te=borg\n", NAMES),
    "banned.dic": (
        "OOoUserDict1\nlang: <none>\ntype: negative\n---\nutilise==use\nsynergy==\n",
        (Hotword("utilise", 0, (), "use"), Hotword("synergy", -1)),
    ),
    "hunspell.dic": ("9\n\ta remark\nNiamh/MS po:noun\nGöteborg\tst:x\n", NAMES),
    ".aspell.en.pws": ("personal_ws-1.1 en 2\nNiamh\nGöteborg\n", NAMES),
    ".aspell.en.prepl": ("personal_repl-1.1 en 0\nneev Niamh\ngöteborg Göteborg\n", SPOKEN),
    "chrome.txt": ("Niamh\nGöteborg\nchecksum_v1 = 9f2c", NAMES),
    "dragon.txt": ("@version=Plato-UTF8\r\nNiamh\\\\neev\r\nGöteborg\r\n", SPOKEN),
    "dragon signs.txt": ("@Version=Plato\n→\\\\arrow\n", (Hotword("arrow", replacement="→"),)),
    "dragon.xml": (
        '<?xml version="1.0" encoding="utf-16"?><WordExport><Word name="Niamh\\\\neev"><Flag/>'
        '</Word><Word name="G&#246;teborg"/></WordExport>'.encode("utf-16"),
        SPOKEN,
    ),
    "talon.csv": ("Word(s),Spoken Form (If Different)\nNiamh,neev\nGöteborg\n", SPOKEN),
    "replace.csv": ("Replacement,Original\nNiamh,neev\nGöteborg,göteborg\n", SPOKEN),
    "a.talon-list": ('list: user.vocabulary\n-\n# mine\nneev: "Niamh"\n\nGöteborg\n', SPOKEN),
    "gboard.txt": (GBOARD, SHORTCUTS),
    "gboard.zip": (zipped({"dictionary.txt": GBOARD}), SHORTCUTS),
    "mac.plist": (plistlib.dumps(REPLACEMENTS), SHORTCUTS),
    "binary.plist": (plistlib.dumps(REPLACEMENTS, fmt=plistlib.FMT_BINARY), SHORTCUTS),
    "amazon.csv": (
        "Phrase,DisplayAs,IPA,SoundsLike\nneev,Niamh,,\nNew-York,,,\n",
        (SPOKEN[0], Hotword("New York")),
    ),
    "weights.txt": ("Niamh:2\nQt6 :0.5\n", WEIGHTED),
    "list.json": ('["Niamh", "Göteborg"]', NAMES),
    "wrapped.json": ('{"language": "en", "words": ["Niamh", "Göteborg"]}', NAMES),
    "records.json": ('[{"content": "Niamh", "sounds_like": ["neev"]}, "Göteborg"]', SPOKEN),
    "weights.json": ('{"Niamh": 2, "Qt6": 0.5}', WEIGHTED),
    "table.xlsx": (
        excel({"B3": "Term", "C3": "Boost", "B4": "Niamh", "C4": 2, "B6": 737}),
        (Hotword("Niamh", 2), Hotword("737")),
    ),
    "column.xlsx": (excel({"C2": "Niamh", "C3": "Göteborg"}), NAMES),
    "table.ods": (opendocument(["Term", "Sounds like"], ["Niamh", "neev"], ["Göteborg"]), SPOKEN),
    "numbered.txt": ("1. Niamh\n2) Göteborg\n", NAMES),
    "markdown.md": ("## Names\n* **Niamh**\n- [x] `Göteborg`\n", NAMES),
    "table.md": ("| Term | Sounds like |\n|---|:-:|\n| Niamh | neev |\n| Göteborg | |\n", SPOKEN),
    "invisible.txt": ("\ufeffNi\u200damh\u200e\n\u200b\n\ufeffGöte\xadborg\n\x1a", NAMES),
    "people.csv": ("Surname,E-mail,Given name\nO'Neill,a@b.c,Niamh\nLi,,José\n", PEOPLE),
    "german people.csv": ("Name;Vorname\nO'Neill;Niamh\nLi;José\n", PEOPLE),
    "wrong.csv": ("wrong,right\nneev,Niamh\n,Göteborg\n", SPOKEN),
    "shortcuts.csv": ("shortcut,phrase\nbrb,Back soon!\nNiamh,\n", SHORTCUTS),
    "french.csv": ("Terme;Prononciation\nNiamh;neev\nGöteborg;\n", SPOKEN),
    "joined.csv": ("Term,Sounds like\nNiamh,neev\n\ufeffTerm,Sounds like\nGöteborg,\n", SPOKEN),
    "empty rows.csv": ("Niamh,,\nGöteborg,,\n" + ",,\n" * 1_000_000, NAMES),
    "no header.csv": (",Niamh,\n,Göteborg,\n", NAMES),
}
GUESSED = {
    "hunspell.txt": (
        "2\nNiamh/M\nTCP\\/IP\n",
        (Hotword("Niamh"), Hotword("TCP/IP")),
        "“2” (line 1) is read as a heading",
    ),
    "weights in a line.txt": ("Niamh:2, Qt6:0.5", WEIGHTED, "separate terms"),
    "bullets.txt": ("Names:\n- Niamh\n  •\tGöteborg\n", NAMES, "“Names:” (line 1)"),
    "commas.txt": ("Niamh, Göteborg,\nniamh\n", NAMES, "separate terms"),
    "title.csv": ("Mine\nTerm,Boost\nNiamh,2\nQt6,0.5\n", WEIGHTED, "above the header"),
    "gap.csv": ("Term,Boost,Note\nNiamh,2,\n,,to do\nQt6,0.5,\n", WEIGHTED, "no term are left out"),
    "note.md": ("Qt\n| Term | Boost |\n|-|-|\n| Niamh | 2 |\n| Qt6 | .5 |", WEIGHTED, "outside"),
    "twice.txt": ("brb,1,,Soon\nNiamh\nbrb,1,,Back soon!\n", SHORTCUTS, "two replacements"),
    "case.txt": ("Niamh\nNIAMH\nGöteborg\n", NAMES, "“NIAMH” is written as “Niamh”"),
    "old dragon.txt": ("Göteborg\nNiamh\\neev\n", SPOKEN[::-1], "backslash"),
    "glossary.csv": (
        "Definition,Term\nA name,Niamh\nA city,Göteborg\n",
        NAMES,
        "read as a heading",
    ),
    "rooms.csv": ("Name,Room\nNiamh,2\nGöteborg,1\n", NAMES, "read as a heading"),
    "glossary.txt": (
        "Niamh: a name, Irish\n- Göteborg – a city\n",
        NAMES,
        "left out, and likewise on 1 more",
    ),
    "arrows.txt": ("brb -> Back soon!\nNiamh\nbrb → Back soon!", SHORTCUTS, "replacement"),
    "lines.txt": ("Niamh, Göteborg, niamh\ngöteborg, niamh\n", NAMES, "separate terms"),
    "titled.txt": ("My names\n1. Niamh\n2. Göteborg\n", NAMES, "“My names” (line 1) is read as"),
    "strong.txt": ("Niamh:10\n", (Hotword("Niamh", 3),), "limited to ±3"),
    "signs.json": ('["Niamh", "🙂", "Göteborg"]', NAMES, "left out (1, the first at entry 2)"),
    "sheets.xlsx": (excel({"A1": "Niamh", "A2": "Göteborg"}, {"A1": "x"}), NAMES, "Only the sheet"),
}
REFUSED = {
    "a.txt": ("{\\rtf1\\ansi Niamh}", "RTF"),
    "a.pdf": (b"%PDF-1.7\n", "PDF"),
    "a.docx": (zipped({"word/document.xml": "<a/>"}), "Word document"),
    "a.doc": (b"\xd0\xcf\x11\xe0" + bytes(99), "Word document"),
    "a.zip": (zipped({"other.txt": "Niamh"}), "ZIP archive"),
    "a.xls": ("<html><body><table>", "HTML"),
    "a.xml": ("<lexicon><a/></lexicon>", "XML of the kind “lexicon”"),
    "cut.xml": ('<WordExport><Word name="Niamh"/>', "damaged XML"),
    "entity.xml": ('<!DOCTYPE a [<!ENTITY b "c">]><WordExport/>', "entities"),
    "a.plist": (plistlib.dumps({"a": 1}), "no text replacements"),
    "a.yml": ('matches:\n  - trigger: ":a"\n', "Espanso"),
    "a.yaml": ("a: b\n", "YAML"),
    "a.vcf": ("BEGIN:VCARD\nFN:Niamh\n", "vCard"),
    "a.srt": ("1\n00:00:01,000 --> 00:00:02,000\nHello\n", "subtitles"),
    "a.json": ('{"a": {"b": 1}}', "JSON that is not a list"),
    "cut.json": ('["Niamh", "Göte', "JSON that cannot be read"),
    "hotwords.json": ('{"version": 1, "lists": [{"name": "A", "terms": [7]}]}', "entry 1 of “A”"),
    "newer.json": ('{"version": 99, "lists": []}', "newer release"),
    "far.xlsx": (excel({"A1": "Niamh", "XFD1048576": "x"}), "over 3,000,000 cells"),
    "far.ods": (opendocument(["a"] * 50, repeats=1_000_000), "over 3,000,000 cells"),
    "big.xlsx": (zipped({"xl/workbook.xml": bytes(100_000_001)}), "over 100 MB"),
    "broken.xlsx": (zipped({"xl/workbook.xml": "<"}), "spreadsheet cannot be read"),
}


def read(folder, name, content):
    notices = []
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_hotwords(folder / name, None, notices.append), notices


@pytest.mark.parametrize("name", CLEAR)
def test_a_list_is_read_as_it_was_meant(tmp_path, name):
    content, expected = CLEAR[name]
    assert read(tmp_path, name, content) == (expected, [])


@pytest.mark.parametrize("name", GUESSED)
def test_what_is_assumed_or_left_out_is_told(tmp_path, name):
    content, expected, told = GUESSED[name]
    hotwords, (notice,) = read(tmp_path, name, content)
    assert hotwords == expected
    assert told in notice


@pytest.mark.parametrize("name", REFUSED)
def test_another_format_is_refused_by_name(tmp_path, name):
    content, kind = REFUSED[name]
    with pytest.raises(DictationError, match=f"{name}.*{kind}"):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    "term",
    [
        *("1. FC Köln", "J. Smith", "John 3:5", "16:9", "ISO 9001:2015", "localhost:8080"),
        *("Mission: Impossible", "C:\\Users", "\\LaTeX", "-v", "*nix", "1984", "[sic]", "<br>"),
        *("std::vector", "a->b", "می\u200cخواهم", "Word"),
        *('"Weird Al" Yankovic', "Acme, Inc.", "1,3-butadiene", "1,2,3-trichloropropane"),
        *("N,N-dimethylformamide", "10,000 Maniacs", "Issue #5", "401(k)", "C# 12"),
    ],
)
def test_a_term_that_looks_like_markup_stays_as_it_is(tmp_path, term):
    expected = (NAMES[0], Hotword(term), NAMES[1])
    assert read(tmp_path, "terms.txt", f"Niamh\n{term}\nGöteborg\n") == (expected, [])


@pytest.mark.slow
@pytest.mark.timeout(60)  # stands for "never": a pattern that backtracks would take hours
@pytest.mark.parametrize("start", ["", "<", "a\\b\nc,", "1\na", "OOoUserDict1\n---\n", "|"])
@pytest.mark.parametrize("filler", [" ", "a", "[", "-", "1"])
def test_a_long_line_is_read_or_refused_in_one_pass(tmp_path, start, filler):
    with suppress(DictationError):
        hotwords, _ = read(tmp_path, "terms.txt", f"{start}{filler * 1_000_000}b/x")
        assert len(hotwords) <= 2


def test_our_own_stored_lists_are_read_whole():
    path = Path(__file__).parent / "version-1" / "hotwords.json"
    stored = [
        hotword for each in parse_hotwords(path.read_bytes()).lists for hotword in each.hotwords
    ]
    assert len(stored) == json.dumps(json.loads(path.read_bytes())).count('"term"')
    assert import_hotwords(path) == tuple(stored)


@pytest.mark.slow
@settings(max_examples=600)
@given(
    data=st.data(),
    name=st.sampled_from([name for name in CLEAR | GUESSED if name != "empty rows.csv"]),
)
def test_a_damaged_list_is_read_or_refused(tmp_path_factory, data, name):
    content = (CLEAR | GUESSED)[name][0]
    content = bytearray(content if isinstance(content, bytes) else content.encode())
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        junk = st.sampled_from([b"\n", b",", b"\t", b'"', b":", b"\\", b"[]", b"null", b"-", b""])
        content[start : start + data.draw(st.integers(0, 6))] = data.draw(
            junk | st.binary(max_size=2)
        )
    with suppress(DictationError):
        hotwords, _ = read(tmp_path_factory.getbasetemp(), name, bytes(content))
        assert all(hotword.term for hotword in hotwords)


def terms_of(text, **answers):
    """And the questions that were asked. A replacement follows an equals sign."""
    table = table_of_text(text, "", answers)
    terms = [h.term + (f"={h.replacement}" if h.replacement else "") for h in table.hotwords()]
    return "|".join(terms), [guess.question for guess in table.guesses]


@pytest.mark.parametrize(
    ("text", "likely", "question", "answer", "other"),
    [
        ("Word\nExcel\nVisio", "Word|Excel|Visio", "heading", "heading", "Excel|Visio"),
        ("Mine\n\nQt,2\nGo,1", "Mine|Qt|Go", "heading", "heading", "Qt|Go"),
        ("Terms\nExcel", "Excel", "heading", "terms", "Terms|Excel"),
        ("Apps\n- Word\n- Excel", "Word|Excel", "heading", "terms", "Apps|Word|Excel"),
        ("Word,Meaning\nQt,a toolkit\nGo,a language", "Qt|Go", "heading", "heading", "Qt|Go"),
        ("Ann\nPeople:\nBo", "Ann|Bo", "sections", "terms", "Ann|People:|Bo"),
        ("张伟，王芳、李娜", "张伟|王芳|李娜", "commas", "text", "张伟，王芳、李娜"),
        ("Qt\nSmith, John", "Qt|Smith, John", "commas", "terms", "Qt|Smith|John"),
        ("Acme, Inc., Qt", "Acme, Inc.|Qt", "commas", "text", "Acme, Inc., Qt"),
        (
            "Al, Bo, Cy\nName, Di, Ed\nFy, Gus, Hal",
            "Al|Bo|Cy|Name|Di|Ed|Fy|Gus|Hal",
            *("commas", "text", "Al, Bo, Cy|Name, Di, Ed|Fy, Gus, Hal"),
        ),
        ("Qt\nWindows 3,1", "Qt|Windows 3", "numbers", "text", "Qt|Windows 3,1"),
        ("Qt\nGo\nluke:2", "Qt|Go|luke", "numbers", "text", "Qt|Go|luke:2"),
        ("Qt\nGo\nbtw -> by, the way", "Qt|Go|btw=by, the way", "arrows", "text", None),
        ("Qt\nSiobhan  # my sister", "Qt|Siobhan", "remarks", "text", "Qt|Siobhan # my sister"),
        ("Qt, 2 # Ours, mostly\nGo", "Qt|Go", "remarks", "sound", "Qt|Go"),
        ("Qt\nGo\nZoë (my aunt)", "Qt|Go|Zoë", "remarks", "text", "Qt|Go|Zoë (my aunt)"),
        ("Qt\nAC\\DC", "Qt|AC", "backslashes", "text", "Qt|AC\\DC"),
    ],
)
def test_what_has_two_readings_is_named_and_can_be_read_either_way(
    text, likely, question, answer, other
):
    assert terms_of(text) == (likely, [question])
    assert terms_of(text, **{question: answer})[0] == (other or text.replace("\n", "|"))


def test_terms_that_start_like_a_header_are_all_kept():
    terms, asked = terms_of("Word, Excel, Visio\nSlack, Zoom, Teams\nQt, Go, Rust")
    assert (terms.count("|"), asked) == (8, ["heading", "commas"])


def test_letter_case_tells_symbols_apart():
    assert terms_of("mM\nmm\nMb\nMB\nmHz\nMHz\nZoë\nzoë") == ("mM|mm|Mb|MB|mHz|MHz|Zoë", [])


def test_both_spellings_of_a_symbol_are_found_in_a_text():
    hits = Lexicon(table_of_text("mm\nmM").hotwords()).find("5 mm and 5 mM")
    assert [hit.hotword.term for hit in hits] == ["mm", "mM"]


def test_the_command_names_the_other_reading_and_takes_it(tmp_path):
    (path := tmp_path / "terms.txt").write_text("Qt\nkubectl, cube control\n")
    refused = CliRunner().invoke(show, [str(path)])
    assert "--read commas=terms or --read commas=text" in refused.stderr
    read_so = CliRunner().invoke(show, [str(path), "--read", "commas=terms"])
    assert read_so.stdout.splitlines()[1:] == ["Qt", "kubectl", "cube control"]
    assert read_so.stderr == ""
