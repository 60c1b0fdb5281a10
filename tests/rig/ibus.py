"""A private X11 desktop with a real IBus daemon, which its GTK and Qt programs use."""

from contextlib import closing, contextmanager

import psutil

from dictation import DictationError
from dictation.desktop.ibus.bus import Bus
from tests.rig.accessibility import AccessibleX11, end_with_children
from tests.rig.desktop import wait_for

USERS_OWN = "xkb:de::deu"


class IBusX11(AccessibleX11):
    def __init__(self):
        super().__init__()
        self._address = f"unix:path={self.folder}/ibus-socket"
        self.environment |= {
            "IBUS_ADDRESS": self._address,
            "IBUS_ADDRESS_FILE": str(self.folder / "ibus-address"),
            "GTK_IM_MODULE": "ibus",
            "QT_IM_MODULE": "ibus",
        }
        self.start_ibus()

    def start_ibus(self):
        (self.folder / "ibus-socket").unlink(missing_ok=True)
        self._daemon = self._start_app("ibus-daemon", "--single", f"--address={self._address}")
        wait_for(lambda: self.choose_engine(USERS_OWN))

    def kill_ibus(self):
        end_with_children(self._daemon)
        self._daemon.wait()

    def choose_engine(self, name):
        """Whether that worked. “ibus engine” would change the keyboard's layout too."""
        try:
            with closing(Bus(self._address)) as bus:
                bus.call("SetGlobalEngine", "s", name)
        except DictationError:
            return False
        return True

    @contextmanager
    def engines_stalled(self):
        """As while an input method's program is starting."""
        children = psutil.Process(self._daemon.pid).children()
        (program,) = (each for each in children if each.name().startswith("ibus-engine"))
        program.suspend()
        try:
            yield
        finally:
            program.resume()

    @property
    def engine(self):
        return self.run("ibus", "engine").strip()

    def wait_until_given_back(self, name=USERS_OWN):
        """IBus drops whichever engine is in use when ours goes, so that must have gone first."""

        def is_back():
            with closing(Bus(self._address)) as bus:
                return not bus.engines_registered() and self.engine == name

        wait_for(is_back)
