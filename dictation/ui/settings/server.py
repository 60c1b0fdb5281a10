"""The switch that lets other programs use the app's model."""

from pathlib import Path
from typing import cast

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit

from dictation.app.serving import HOST
from dictation.errors import DictationError
from dictation.storage.api_key import api_key
from dictation.storage.settings import limits
from dictation.ui.settings.fields import Page
from dictation.ui.widgets import button, label


def add_server(page: Page, folder: Path) -> None:
    page.add_switch(
        "serve",
        "Let other programs transcribe",
        "Programs on this computer that work with OpenAI's audio API can then use your model and "
        "hotwords. Give them the address and the key.",
    )
    switch = cast(QCheckBox, page.fields["serve"])
    port = page.add_number("serve_port", "Port", "", limits("serve_port"), 1, "")
    address, key = _add_copyable(page, "Address"), _add_copyable(page, "Key")
    key.setEchoMode(QLineEdit.EchoMode.Password)  # the screen may be shared
    problem = label(role="error", wrap=True)
    page.add_row("", problem)

    def refresh() -> None:
        is_on = switch.isChecked()
        address.setText(f"http://{HOST}:{port.value():.0f}/v1" if is_on else "")
        try:
            key.setText(api_key(folder) if is_on else "")
        except DictationError as error:
            problem.setText(str(error))

    switch.toggled.connect(refresh)
    port.valueChanged.connect(refresh)
    refresh()


def _add_copyable(page: Page, title: str) -> QLineEdit:
    field = QLineEdit(readOnly=True)
    copy = button("Copy", lambda: QGuiApplication.clipboard().setText(field.text()))
    copy.setAccessibleName(f"Copy the {title.lower()}")
    copy.setEnabled(False)
    field.textChanged.connect(lambda text: copy.setEnabled(bool(text)))
    page.fields[f"serve_{title.lower()}_copy"] = copy
    page.add_row(title, field, beside=copy)
    return field
