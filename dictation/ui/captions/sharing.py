"""The window that starts sharing captions, and shows the room where to read them."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QGuiApplication,
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QCheckBox, QLabel, QSizePolicy, QWidget

from dictation.app.captions.sharing import Shared
from dictation.app.controller import Controller
from dictation.app.state import State
from dictation.errors import DictationError
from dictation.ui.bridge import Bridge
from dictation.ui.layouts import Dialog, scaled
from dictation.ui.pickers import Picker
from dictation.ui.widgets import announce, button, label, row
from dictation.web.networks import Network, find_networks

_WIDTH, _HEIGHT = 480, 720
_QUIET_ZONE = 4  # squares of white around a QR code, as its standard asks


class ShareDialog(Dialog):
    """Closing it does not stop the sharing."""

    def __init__(self, parent: QWidget | None, controller: Controller, bridge: Bridge) -> None:
        super().__init__(parent, "Share with the room", _WIDTH, spacing=8)
        self._controller = controller
        self._shared: Shared | None = None
        self._networks: list[Network] = []
        self._is_starting = False
        self.intro = label("People read the captions on their own phones, with no app.", wrap=True)
        self.network = Picker("Network", lambda _: self._show_audience(), elides=True)
        self.network.opening.connect(self._find_networks)
        self._network_title = label("Network")
        self._network_title.setBuddy(self.network)
        self.code = _Code()
        self.address = _Address()
        self.readers = label(role="heading")
        self.readers.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.audience = label(wrap=True)
        self.may_save = QCheckBox("Readers may save the text")
        self.may_save.clicked.connect(self._change_saving)
        self.problem = label(role="error", wrap=True)
        self.copy = button("Copy address", lambda: self._copy(for_obs=False))
        self.copy_obs = button("Copy for OBS", lambda: self._copy(for_obs=True))
        self.full_screen = button("Full screen", self._flip_full_screen)
        self.switch = button("Start sharing", self._flip)
        self.close_button = button("Close", self.close)
        column = self.column
        column.addWidget(self.intro)
        column.addLayout(row(self._network_title, self.network, stretch=self.network))
        column.addWidget(self.code, 1)
        for widget in (self.address, self.readers, self.audience, self.may_save, self.problem):
            column.addWidget(widget)
        column.addStretch()
        column.addLayout(row(self.copy, self.copy_obs, None))
        column.addLayout(row(self.full_screen, None, self.switch, self.close_button))
        self._lay_out()
        bridge.state.connect(self._show_state)
        bridge.problem.connect(self._show_problem)
        self._show_state(controller.state)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._find_networks()
        self._place(is_on=self._shared is not None)

    def reject(self) -> None:
        """Esc first leaves the full screen."""
        if self.isFullScreen():
            self._flip_full_screen()
        else:
            super().reject()

    def _find_networks(self) -> None:
        self._networks = find_networks()
        choices = [(each.title, str(each.address)) for each in self._networks]
        self.network.offer(choices, self.network.currentData())
        self._show_audience()

    def _chosen(self) -> Network:
        return self._shared.network if self._shared else self._networks[self.network.currentIndex()]

    def _show_audience(self) -> None:
        if self._shared or self._networks:
            self.audience.setText(self._chosen().audience)

    def _flip(self) -> None:
        self.problem.hide()
        self._is_starting = not self._shared
        network = None if self._shared else self._chosen()
        self._controller.share(network, may_save=self.may_save.isChecked())

    def _change_saving(self) -> None:
        if self._shared:
            self._controller.share(self._shared.network, may_save=self.may_save.isChecked())

    def _copy(self, *, for_obs: bool) -> None:
        if shared := self._shared:
            QGuiApplication.clipboard().setText(shared.obs_address if for_obs else shared.address)
            announce(self, "Copied")

    def _flip_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.full_screen.setText("Leave full screen" if self.isFullScreen() else "Full screen")
        self._lay_out()

    def _show_problem(self, error: DictationError) -> None:
        if self._is_starting:
            self._is_starting = False
            self.problem.setText(str(error))
            self.problem.show()
            announce(self, str(error))

    def _show_state(self, state: State) -> None:
        before, shared = self._shared, state.shared
        self._shared = shared
        if shared:
            self.readers.setText(f"{shared.readers} reading")
        if (before and before.address) == (shared and shared.address):
            return
        self._is_starting = False
        if shared:
            self.code.show_code(shared.address)
            self.address.show_address(shared.address)
            self.may_save.setChecked(shared.may_save)
            announce(self, f"Sharing at {shared.address}")
        elif self.isFullScreen():
            self._flip_full_screen()
        self._lay_out()

    def _lay_out(self) -> None:
        is_on, is_projected = self._shared is not None, self.isFullScreen()
        widget: QWidget
        for widget in (self.intro, self._network_title, self.network):
            widget.setVisible(not is_on)
        for widget in (self.code, self.address, self.readers, self.full_screen):
            widget.setVisible(is_on)
        for widget in (self.copy, self.copy_obs):
            widget.setVisible(is_on and not is_projected)
        for widget in (self.may_save, self.close_button):
            widget.setVisible(not is_projected)
        self.problem.hide()
        centred = Qt.AlignmentFlag.AlignHCenter
        self.audience.setAlignment(centred if is_on else Qt.AlignmentFlag.AlignLeft)
        self.switch.setText("Stop sharing" if is_on else "Start sharing")
        self.switch.setDefault(not is_on)
        self._show_audience()
        self._place(is_on=is_on)

    def _place(self, *, is_on: bool) -> None:
        """Clear of the screen's last quarter, where the strip would cover the address."""
        area, margins = self.screen().availableGeometry(), self.column.contentsMargins()
        margins.setBottom(area.height() // 4 if self.isFullScreen() else margins.top())
        self.column.setContentsMargins(margins)
        if not self.isFullScreen():
            self.column.activate()
            width = scaled(self, _WIDTH)
            self.resize(width, min(_HEIGHT, 2 * area.height() // 3) if is_on else 0)
            self.move(area.center().x() - width // 2, area.top() + area.height() // 30)


class _Code(QWidget):
    """Black on white in any theme, since some cameras read no other."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("QR code of the address")
        self.setMinimumSize(QSize(160, 160))
        self._image = QImage()

    def show_code(self, text: str) -> None:
        import segno  # late: only sharing needs it

        rows = [
            bytes(not dark for dark in r) for r in segno.make_qr(text).matrix_iter(1, _QUIET_ZONE)
        ]
        size, pixels = len(rows), b"".join(rows).replace(b"\1", b"\xff")
        self._image = QImage(pixels, size, size, size, QImage.Format.Format_Grayscale8).copy()
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        side = min(self.width(), self.height())
        side -= side % max(1, self._image.width())
        place = QRect(0, 0, side, side)
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.drawImage(place, self._image)


class _Address(QLabel):
    """As large as its width allows."""

    def __init__(self) -> None:
        super().__init__()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_address(self, address: str) -> None:
        self.setText(address.removeprefix("http://"))
        self._fit()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        font = QGuiApplication.font()
        font.setBold(True)
        font.setPixelSize(100)
        needed = QFontMetricsF(font).horizontalAdvance(self.text()) or 1
        font.setPixelSize(
            max(8, min(int(90 * self.width() / needed), self.window().height() // 10))
        )
        self.setFont(font)
