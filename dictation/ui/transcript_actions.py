"""Copying and saving the transcript."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox, QTextEdit

from dictation.errors import DictationError
from dictation.storage.files import write_atomically
from dictation.ui.concealing import concealed
from dictation.ui.transcript_view import TranscriptView
from dictation.ui.widgets import in_documents, message_box


def copy_transcript(view: TranscriptView) -> None:
    if view.is_private:
        QGuiApplication.clipboard().setMimeData(concealed(view.toPlainText()))
    else:
        QGuiApplication.clipboard().setText(view.toPlainText())
    view.document().setModified(False)


def save_transcript(view: QTextEdit) -> bool:
    """Ask where, and say whether it was saved."""
    name, _ = QFileDialog.getSaveFileName(
        view, "Save transcript", in_documents("Transcript.txt"), "Text (*.txt)"
    )
    if not name:
        return False
    try:
        write_atomically(Path(name), view.toPlainText().encode() + b"\n")
    except DictationError as error:
        message_box(view, "Not saved", str(error)).exec()
        return False
    view.document().setModified(False)
    return True


def may_discard(view: QTextEdit) -> bool:
    """Text that was neither saved nor copied is given up only if the user says so."""
    if not view.document().isModified() or not view.toPlainText().strip():
        return True
    buttons = QMessageBox.StandardButton
    answer = QMessageBox.question(
        view,
        "Dictation",
        "Save the transcript before closing?",
        buttons.Save | buttons.Discard | buttons.Cancel,
        buttons.Save,
    )
    return answer == buttons.Discard or (answer == buttons.Save and save_transcript(view))
