import subprocess

import docx

from dictation.ui.files import FilesDialog


def test_a_folder_is_worked_through_and_each_file_tells_how_it_went(
    wait, window, sentence, tmp_path
):
    folder = tmp_path / "talks"
    folder.mkdir()
    (folder / "a.flac").touch()
    two_tracks = ["-i", sentence, "-map", "0", "-map", "0", folder / "b.mkv"]
    subprocess.run(["ffmpeg", "-v", "0", *two_tracks], check=True)
    window.open_files([folder])
    dialog = window.findChild(FilesDialog)
    wait(dialog.start_button.isEnabled)
    dialog.kind.setCurrentIndex(dialog.kind.findData("docx"))
    dialog.start_button.click()
    wait(lambda: dialog.note.text() == "1 of 2 saved.")
    assert "is empty" in dialog.list.item(0).text()
    assert "2 sound tracks" in dialog.list.item(1).text()
    assert "best of times" in docx.Document(folder / "b.docx").paragraphs[1].text
    dialog.reject()
