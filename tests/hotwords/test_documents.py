"""Terms are suggested from folders, Word documents and contacts, and starter lists can be used."""

import docx
import pytest

from dictation import DictationError, Hotword
from dictation.app.hotword_book import HotwordBook
from dictation.hotwords.lists import table_of_text
from dictation.hotwords.starters import STARTER_LISTS
from dictation.hotwords.suggestions import suggest_terms
from dictation.storage import documents
from dictation.storage.documents import read_documents
from dictation.storage.hotwords import HotwordList, SavedHotwords
from dictation.text.everyday import is_everyday

CONTACTS = (
    "BEGIN:VCARD\r\nVERSION:3.0\r\nN:Przybylski;Woj\r\n ciech;;;\r\nitem1.ORG:Zyxel\\, Inc.;\r\n"
    "EMAIL:xqzv@example.org\r\nPHOTO;ENCODING=b:Qmxhcmdo\r\n Zm9vYmFy\r\nNOTE:Hemorrhoids\r\n"
    "END:VCARD\r\nBEGIN:VCARD\r\nVERSION:2.1\r\n"
    "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=5A=6F=C3=\r\n=AB\r\nEND:VCARD\r\n"
)


def suggested(*paths):
    return {
        term
        for term, _ in suggest_terms(read_documents(paths).text, lambda w: is_everyday(w, "en"))
    }


def write_letter(path):
    letter = docx.Document()
    paragraph = letter.add_paragraph("Dear Sio")
    paragraph.add_run("bhan").bold = True
    letter.add_table(1, 1).cell(0, 0).text = "apixaban"
    letter.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_contacts_give_their_names_and_nothing_else(tmp_path, encoding):
    (path := tmp_path / "contacts.vcf").write_bytes(CONTACTS.encode(encoding))
    assert suggested(path) == {"Przybylski", "Wojciech", "Zyxel", "Zoë"}


def test_a_word_document_gives_its_paragraphs_and_tables(tmp_path):
    assert suggested(write_letter(tmp_path / "letter.DOCX")) == {"Siobhan", "apixaban"}


def test_a_folder_gives_the_user_s_own_texts_and_counts_what_it_skips(tmp_path):
    for name, data in {
        "notes/a.md": b"Ask Okafor.",
        "photo.jpg": b"\xff\xd8\0\0Exif",
        "damaged.docx": b"PK",
        ".env": b"Hunter2Secret",
        ".git/config": b"Gitword",
        "node_modules/x.js": b"leftPad",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    write_letter(tmp_path / "notes" / "letter.docx")
    assert suggested(tmp_path) == {"Okafor", "Siobhan", "apixaban"}
    assert read_documents([tmp_path])[1:] == (2, 2, False)
    with pytest.raises(DictationError, match=r"damaged\.docx.*Word document"):
        read_documents([tmp_path / "damaged.docx"])


def test_a_huge_folder_is_cut_short_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MOST_FILES", 2)
    for name in "abc":
        (tmp_path / name).write_text(name)
    assert read_documents([tmp_path]) == ("a\nb", 2, 0, True)


@pytest.mark.parametrize("file", STARTER_LISTS.values())
def test_a_starter_list_is_read_without_a_guess_and_has_no_everyday_word(file):
    table = table_of_text(file.read_text("utf-8"))
    terms = table.hotwords(pytest.fail)
    assert not table.guesses
    assert len(terms) > 200
    assert [each.term for each in terms if is_everyday(each.term, "en")] == []


def test_a_starter_list_keeps_what_the_user_changed_and_can_be_undone():
    taught = Hotword("apixaban", 2, ("a pixie ban",))
    book = HotwordBook(before := SavedHotwords((HotwordList("Medicines", (taught,), False),)))
    book.use_starter_list("Medicines")
    book.use_starter_list("Software")
    assert book.current.name == "Software"
    assert book.in_use()["apixaban"] == taught
    assert {"saxagliptin", "kubectl"} <= set(book.in_use())
    book.undo()
    book.undo()
    assert book.lists == before.lists
