import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from dictation import Hotword
from dictation.app.hotword_book import active_hotwords
from dictation.ui.hotwords.editor import HotwordEditor
from dictation.ui.hotwords.preview import ImportPreview
from dictation.ui.hotwords.suggest import SuggestDialog


def shown(panel):
    model = panel.table.model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def choose(panel, title):
    next(action for action in panel.menu.actions() if action.text() == title).trigger()


@pytest.fixture
def add(qtbot):
    def type_and_enter(panel, text):
        panel.entry.insert(text)
        qtbot.keyClick(panel.entry, Qt.Key.Key_Return)

    return type_and_enter


def test_terms_are_added_edited_removed_and_kept(qtbot, add, open_window):
    window = open_window()
    panel = window.panel
    add(panel, "Zoë, kubctl, Typo")
    assert shown(panel) == ["Typo", "kubctl", "Zoë"]
    panel.table.selectRow(0)
    qtbot.keyClick(panel.table, Qt.Key.Key_Delete)
    qtbot.keyClick(panel.table, Qt.Key.Key_Return)
    editor = panel.findChild(HotwordEditor)
    editor.term.setText("")
    editor.accept()
    assert editor.isVisible()
    assert "no letter or digit" in editor.problem.text()
    editor.term.setText("kubectl")
    editor.sounds_like.setPlainText("cube control\n")
    editor.strength.setValue(2)
    editor.accept()
    qtbot.keyClick(panel.boost.slider, Qt.Key.Key_PageUp)
    window.close()

    again = open_window().panel
    assert again.book.current.hotwords == (Hotword("Zoë"), Hotword("kubectl", 2, ("cube control",)))
    assert again.boost.slider.value() == 15


def test_lists_are_switched_and_every_change_can_be_undone(wait, add, window, monkeypatch):
    def in_use():
        return [hotword.term for hotword in active_hotwords(window.controller.hotwords.lists)]

    panel = window.panel
    add(panel, "Zoë")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Clinic", True))
    choose(panel, "&New list…")
    add(panel, "hydralazine")
    assert shown(panel) == ["hydralazine"]
    wait(lambda: in_use() == ["Zoë", "hydralazine"])
    panel.enabled.click()
    wait(lambda: in_use() == ["Zoë"])
    choose(panel, "&Delete list")
    assert panel.list_picker.count() == 1
    panel.undo_button.click()
    panel.undo_button.click()
    assert (panel.list_picker.currentText(), panel.enabled.isChecked()) == ("Clinic", True)
    wait(lambda: in_use() == ["Zoë", "hydralazine"])


def test_ten_thousand_terms_are_pasted_searched_and_removed(qtbot, wait, window):
    panel = window.panel
    QGuiApplication.clipboard().setText("\n".join(f"term{n}" for n in range(10_000)))
    panel.entry.paste()
    wait(lambda: panel.table.model().rowCount() == 10_000)
    qtbot.keyClicks(panel.search, "M999")
    assert len(shown(panel)) == 11
    panel.table.selectAll()
    panel.remove_button.click()
    assert panel.summary.text() == "9,989 terms"


@pytest.fixture
def preview_of(wait, window, monkeypatch, tmp_path):
    def start_import(content=None):
        if content:
            (tmp_path / "terms.csv").write_bytes(content)
        choose(window.panel, "&Import…")
        preview = window.findChildren(ImportPreview)[-1]
        wait(lambda: preview.hotwords or preview.problem.text())
        return preview

    for dialog in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(tmp_path / "terms.csv"), ""))
    return start_import


def pick(picker, value):
    picker.setCurrentIndex(picker.findData(value))
    picker.activated.emit(picker.currentIndex())


def test_nothing_is_imported_before_it_is_shown_and_accepted(add, window, preview_of):
    panel = window.panel
    add(panel, "Zoë")
    choose(panel, "&Export…")
    panel.undo_button.click()
    preview_of().reject()
    preview = preview_of()
    assert (preview.terms.model().index(0, 0).data(), shown(panel)) == ("Zoë", [])
    assert not preview.encoding.isVisible()
    preview.import_button.click()
    assert shown(panel) == ["Zoë"]
    refused = preview_of(b"%PDF-1.7")
    assert "PDF" in refused.problem.text()
    assert not refused.import_button.isEnabled()


def test_the_preview_takes_the_users_columns_and_encoding(wait, window, preview_of):
    preview = preview_of("Miasto,Wymowa\nŁódź,woodge\nWałęsa,va wen sa\n".encode("cp1250"))
    assert "Line 1" in preview.problem.text()
    assert not preview.import_button.isEnabled()
    preview.skip_first.click()
    pick(preview.column_pickers[1], "sounds like")
    wait(preview.import_button.isEnabled)
    assert (preview.hotwords[0].term, preview.encoding.isVisible()) == ("£ódŸ", True)
    pick(preview.encoding, "cp1250")
    wait(preview.import_button.isEnabled)
    preview.import_button.click()
    assert window.panel.book.current.hotwords == (
        Hotword("Łódź", 1, ("woodge",)),
        Hotword("Wałęsa", 1, ("va wen sa",)),
    )


def test_a_paste_that_needs_a_guess_is_shown_first(wait, window):
    QGuiApplication.clipboard().setText("kubectl - a tool\nPySide6 - Qt for Python")
    window.panel.entry.paste()
    wait(lambda: (preview := window.findChild(ImportPreview)) and preview.hotwords)
    preview = window.findChild(ImportPreview)
    assert (preview.hotwords[0].term, shown(window.panel)) == ("kubectl", [])
    pick(preview.guess_pickers["remarks"], "text")
    wait(lambda: preview.hotwords[0].term == "kubectl - a tool")


def test_a_million_pasted_lines_are_refused_and_never_enter_the_field(wait, window):
    held = []
    window.panel.entry.textChanged.connect(lambda text: held.append(len(text)))
    QGuiApplication.clipboard().setText("\n".join(f"term{n}" for n in range(1_000_000)))
    window.panel.entry.paste()
    wait(window.news.problem.isVisible)
    assert "100,000 hotwords" in window.news.problem.message.text()
    assert (max(held), shown(window.panel)) == (20_000, [])


def test_a_correction_is_offered_and_not_learned_silently(qtbot, wait, window):
    view = window.transcript
    view.append_final("Please run cube control now.", ())
    view.document().clearUndoRedoStacks()
    view.setTextCursor(view.document().find("cube control"))
    qtbot.keyClicks(view, "kubectl")
    wait(lambda: "“kubectl”" in window.offer_banner.message.text())
    assert shown(window.panel) == []
    window.offer_banner.action.click()
    assert window.panel.book.current.hotwords == (Hotword("kubectl", 1, ("cube control",)),)


def test_terms_are_suggested_from_a_dropped_file(wait, window, tmp_path):
    (tmp_path / "README.md").write_text("# Notes\nWe use `PySide6` with Kubernetes, says Siobhan.")
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "README.md")])
    how = (Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    window.panel.dropEvent(QDropEvent(QPointF(9, 9), *how))
    wait(lambda: window.findChild(SuggestDialog))
    dialog = window.findChild(SuggestDialog)
    wait(dialog.found.count)
    offered = [dialog.found.item(row).text() for row in range(dialog.found.count())]
    assert offered == ["PySide6", "Kubernetes", "Siobhan"]
    dialog.found.item(2).setCheckState(Qt.CheckState.Checked)
    dialog.add_button.click()
    assert shown(window.panel) == ["Siobhan"]


def test_tab_reaches_every_control_and_each_has_a_spoken_name(qtbot, window):
    reached = []
    for _ in range(40):
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.append(window.focusWidget())
    controls = [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
    ]
    assert len(controls) > 10
    for control in controls:
        assert control in reached
        assert QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)
