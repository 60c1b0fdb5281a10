"""The dialog that shows a sentence with and without the hotwords, and says why a term lost."""

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from dictation.app.controller import Controller
from dictation.app.explanation import Explanation, explain, nearest_loser
from dictation.app.state import Comparison
from dictation.hotwords.term import LONGEST_TERM
from dictation.transcript import Segment
from dictation.ui.bridge import Bridge
from dictation.ui.hotwords.entry import TermField
from dictation.ui.hotwords.listening import ListeningDialog
from dictation.ui.hotwords.teacher import teach
from dictation.ui.transcript_view import TranscriptView
from dictation.ui.widgets import announce, button, label, row


class TrialDialog(ListeningDialog):
    """It listens while it is open."""

    def __init__(self, parent: QWidget, controller: Controller, bridge: Bridge, term: str) -> None:
        """Without a `term`, the one that lost by least is explained."""
        super().__init__(parent, controller, bridge, "Try your hotwords", 720, 460)
        self._said: Segment | None = None
        self._is_term_chosen = bool(term)
        self.note.setText("Say a sentence that has one of your terms in it.")
        self.plain = TranscriptView("Without hotwords")
        self.biased = TranscriptView("With hotwords")
        self.term = TermField("The term that you said", controller.hotwords, term)
        self.heard = QLineEdit(maxLength=LONGEST_TERM)
        self.heard.setAccessibleName("What was written in its place")
        self.teach_button = button("Teach", self._teach)
        self.reason = label(wrap=True)
        self._lay_out()
        self.term.textEdited.connect(self._choose_term)
        self.term.textChanged.connect(self._explain)
        self.heard.textChanged.connect(self._enable_teaching)
        self.heard.returnPressed.connect(self.teach_button.click)
        self._explain()
        self.listen(start=True)

    def hear(self, comparison: Comparison) -> None:
        sides = {self.plain: comparison.without_hotwords, self.biased: comparison.with_hotwords}
        for view, segment in sides.items():
            view.erase()
            if segment:
                view.append_final(segment.text, segment.words)
        self._said = said = comparison.with_hotwords
        if said and not self._is_term_chosen:
            winner = next((word.hotword for word in said.words if word.hotword), "")
            self.term.setText(nearest_loser(said.words) or winner)
        self._explain()
        same = self.plain.toPlainText() == self.biased.toPlainText()
        self.tell("Both came out the same." if same else "Your hotwords changed this sentence.")
        announce(self, self.reason.text())

    def _lay_out(self) -> None:
        sides = QGridLayout()
        sides.setVerticalSpacing(4)
        sides.setRowMinimumHeight(2, 8)
        for column, view in enumerate((self.plain, self.biased)):
            view.setReadOnly(True)
            sides.addWidget(label(view.accessibleName(), role="note"), 0, column)
            sides.addWidget(view, 1, column)
            sides.setColumnStretch(column, 1)
        for column, field in enumerate((self.term, self.heard)):
            sides.addWidget(label(field.accessibleName(), role="note"), 3, column)
        sides.addWidget(self.term, 4, 0)
        sides.addLayout(row(self.heard, self.teach_button, stretch=self.heard), 4, 1)
        layout = self.column
        layout.addWidget(self.note)
        layout.addLayout(sides, 1)
        layout.addWidget(self.reason)
        layout.addLayout(
            row(self.record_bar, button("Close", self.reject), stretch=self.record_bar)
        )

    def _choose_term(self, term: str) -> None:
        self._is_term_chosen = bool(term.strip())

    def _explain(self) -> None:
        why = Explanation("If a term is missing, name it above to see why.")
        if self._said and (term := " ".join(self.term.text().split())):
            boost = self.controller.state.settings.boost
            why = explain(term, self._said, self.controller.hotwords, boost)
        self.reason.setText(why.reason)
        self.heard.setText(why.heard)
        self._enable_teaching()

    def _enable_teaching(self) -> None:
        self.teach_button.setEnabled(bool(self.term.text().strip() and self.heard.text().strip()))

    def _teach(self) -> None:
        told = teach(self.controller, self.term.text(), [self.heard.text().strip()])
        self._is_term_chosen = True
        self.reason.setText(f"{told} Say the sentence again to check.")
        announce(self, self.reason.text())
