import subprocess

import docx

from dictation.ui.files import FilesDialog


def test_a_folder_is_worked_through_and_each_file_tells_how_it_went(
    wait, window, sentence, tmp_path
):
    folder = tmp_path / "talks"
    folder.mkdir()
    for number in range(4):  # too many failures for a banner, so the dialog stays
        (folder / f"a{number}.flac").touch()
    two_tracks = ["-i", sentence, "-map", "0", "-map", "0", folder / "b.mkv"]
    subprocess.run(["ffmpeg", "-v", "0", *two_tracks], check=True)
    window.open_files([folder])
    dialog = window.findChild(FilesDialog)
    wait(dialog.start_button.isEnabled)
    dialog.kind.setCurrentIndex(dialog.kind.findData("docx"))
    dialog.start_button.click()
    wait(lambda: dialog.note.text() == "1 of 5 saved.")
    assert "is empty" in dialog.list.item(0).text()
    assert "2 sound tracks" in dialog.list.item(4).text()
    assert "best of times" in docx.Document(folder / "b.docx").paragraphs[1].text
    assert dialog.isVisible()
    dialog.reject()


def test_private_mode_writes_no_transcript(wait, window, sentence, tmp_path):
    window.controller.change_settings(private=True)
    wait(lambda: window.state.settings.private)
    window.open_files([sentence])
    window.findChild(FilesDialog).start_button.click()
    wait(lambda: (editor := window.files.editor) and editor.offer.isVisible())
    assert "best of times" in window.files.editor.text.toPlainText()
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert [path for path in files if b"best of" in path.read_bytes()] == []
