"""Hyprland's portal on a private bus, as its source reads. Hyprland needs a graphics card."""

import threading
from contextlib import suppress

from jeepney import DBusAddress, MessageType, message_bus, new_error, new_method_return, new_signal
from jeepney.io.threading import ReceiveStopped
from jeepney.low_level import HeaderFields

from dictation.desktop.portal.bus import plain
from tests.rig.bus import PrivateBus

PATH = "/org/freedesktop/portal/desktop"
PREFIX = "org.freedesktop.portal."


class HyprlandPortal:
    def __init__(self, folder):
        self._daemon = PrivateBus(folder / "bus")
        self.address = self._daemon.address
        self.offers_shortcuts = True
        self._app = self._client = self._session = None
        self._shortcuts = []
        self._bus = self._daemon.connect_as(f"{PREFIX}Desktop")
        self._bus.send(message_bus.RequestName("org.freedesktop.impl.portal.desktop.hyprland"))
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        self._bus.interrupt()
        self._thread.join()
        self._bus.close()
        self._daemon.close()

    def shortcut(self, target, *, down):
        """`target` is what follows `global` in a line of hyprland.conf."""
        app, name = target.split(":")
        if app == self._app and name in dict(self._shortcuts):
            member = "Activated" if down else "Deactivated"
            self._signal(PATH, "GlobalShortcuts", member, "osta{sv}", self._session, name, 0, {})

    def _signal(self, path, interface, name, signature, *arguments):
        source = DBusAddress(path, interface=PREFIX + interface)
        signal = new_signal(source, name, signature, arguments)
        signal.header.fields[HeaderFields.destination] = self._client
        self._bus.send(signal)

    def _serve(self):
        with suppress(ReceiveStopped):
            while call := self._bus.receive():
                if call.header.message_type is MessageType.method_call:
                    self._bus.send(self._answer(call))

    def _answer(self, call):
        match call.header.fields[HeaderFields.member], *call.body:
            case "Register", app, _:
                self._app = app
                return new_method_return(call)
            case "Get", "org.freedesktop.portal.GlobalShortcuts", _ if self.offers_shortcuts:
                return new_method_return(call, "v", (("u", 1),))
            case "CreateSession", options:
                self._client = call.header.fields[HeaderFields.sender]
                self._session = self._path("session", plain(options)["session_handle_token"])
                self._shortcuts = []
                return self._respond(call, {"session_handle": ("s", self._session)})
            case "BindShortcuts", _, shortcuts, _, _:
                no_key = {"trigger_description": ("s", "")}
                self._shortcuts = [(name, no_key) for name, _details in shortcuts]
                return self._respond(call, {"shortcuts": ("a(sa{sv})", self._shortcuts)})
            case "ListShortcuts", _, _:
                return self._respond(call, {"shortcuts": ("a(sa{sv})", self._shortcuts)})
        return new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")

    def _path(self, kind, token):
        return f"{PATH}/{kind}/{self._client[1:].replace('.', '_')}/{token}"

    def _respond(self, call, results):
        """Before the reply, which the specification allows."""
        path = self._path("request", plain(call.body[-1])["handle_token"])
        self._signal(path, "Request", "Response", "ua{sv}", 0, results)
        return new_method_return(call, "o", (path,))
