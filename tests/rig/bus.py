"""A private D-Bus, and logind's news of sleep on it."""

import subprocess

from jeepney import DBusAddress, MessageType, message_bus, new_signal
from jeepney.io.threading import open_dbus_connection

# It lists no services, so nothing of the machine's own can be started through it.
_BUS = """<busconfig><type>session</type><listen>unix:path={path}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class PrivateBus:
    def __init__(self, path):
        config = path.with_suffix(".conf")
        config.write_text(_BUS.format(path=path))
        command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
        self._daemon = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.address = self._daemon.stdout.readline().decode().strip()

    def connect_as(self, name):
        connection = open_dbus_connection(self.address, enable_fds=True)
        connection.send(message_bus.RequestName(name))
        while connection.receive().header.message_type is not MessageType.method_return:
            pass
        return connection

    def close(self):
        self._daemon.kill()
        self._daemon.communicate()


class Logind:
    def __init__(self, folder):
        self._bus = PrivateBus(folder / "system-bus")
        self._connection = self._bus.connect_as("org.freedesktop.login1")
        self.environment = {"DBUS_SYSTEM_BUS_ADDRESS": self._bus.address}

    def announce(self, *, sleeping):
        manager = DBusAddress("/org/freedesktop/login1", interface="org.freedesktop.login1.Manager")
        self._connection.send(new_signal(manager, "PrepareForSleep", "b", (sleeping,)))

    def close(self):
        self._connection.close()
        self._bus.close()
