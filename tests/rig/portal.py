"""The desktop portals, as their specification reads, on a private bus. No key reaches a window."""

import os
import threading
from contextlib import suppress
from itertools import count
from uuid import uuid4

from jeepney import DBusAddress, MessageType, new_error, new_method_return, new_signal
from jeepney.io.threading import ReceiveStopped
from jeepney.low_level import HeaderFields

from dictation.desktop.portal.bus import plain
from tests.rig.bus import PrivateBus
from tests.rig.desktop import wait_for

PATH = "/org/freedesktop/portal/desktop"
PREFIX = "org.freedesktop.portal."


class Portals:
    def __init__(self, folder, interfaces=("GlobalShortcuts", "RemoteDesktop", "Clipboard")):
        self._daemon = PrivateBus(folder / "bus")
        self.address = self._daemon.address
        self.interfaces = interfaces
        self.consents = True
        self.prompts = 0
        self.paste_key = 0x1008FF6D
        self.keys, self.pasted, self.triggers = [], [], {}
        self.sessions = {}
        self._registered = {}
        self._token = self._clipboard_session = None
        self._copied, self._offered = {}, None
        self._serials, self._transfers = count(1), {}
        self._bus = self._daemon.connect_as(f"{PREFIX}Desktop")
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        self._bus.interrupt()
        self._thread.join()
        self._bus.close()
        self._daemon.close()

    def shortcut(self, name, down):
        session = self.sessions["GlobalShortcuts"][1]
        self._tell(
            "GlobalShortcuts",
            "Activated" if down else "Deactivated",
            "osta{sv}",
            session,
            next(each for each in self.triggers if each.startswith(name)),
            0,
            {},
        )

    def revoke(self):
        client, session = self.sessions.pop("RemoteDesktop")
        self._signal(client, session, "Session", "Closed", "a{sv}", {})

    def copy(self, contents):
        """As another program would."""
        self._copied, self._offered = contents, None
        self._announce()

    def clipboard(self):
        if self._offered is None:
            return self._copied
        return {kind: self.read(kind) for kind in self._offered}

    def read(self, kind):
        if self._offered is None:
            return self._copied.get(kind)
        serial = next(self._serials)
        self._tell(
            "Clipboard", "SelectionTransfer", "osu", self.sessions["RemoteDesktop"][1], kind, serial
        )
        with os.fdopen(wait_for(lambda: self._transfers.get(serial)), "rb") as pipe:
            return pipe.read()

    def _announce(self):
        if "RemoteDesktop" in self.sessions:
            ours = self._offered is not None
            kinds = self._offered if ours else list(self._copied)
            details = {"mime_types": ("as", kinds), "session_is_owner": ("b", ours)}
            self._tell(
                "Clipboard",
                "SelectionOwnerChanged",
                "oa{sv}",
                self.sessions["RemoteDesktop"][1],
                details,
            )

    def _tell(self, interface, *signal):
        client = self.sessions["RemoteDesktop" if interface == "Clipboard" else interface][0]
        self._signal(client, PATH, interface, *signal)

    def _signal(self, client, path, interface, name, signature, *arguments):
        signal = new_signal(
            DBusAddress(path, interface=PREFIX + interface), name, signature, arguments
        )
        signal.header.fields[HeaderFields.destination] = client
        self._bus.send(signal)

    def _serve(self):
        with suppress(ReceiveStopped):
            while call := self._bus.receive():
                if call.header.message_type is MessageType.method_call:
                    try:
                        self._answer(call)
                    except (AssertionError, LookupError, ValueError) as error:
                        self._bus.send(
                            new_error(call, f"{PREFIX}Error.Failed", "s", (repr(error),))
                        )

    def _answer(self, call):
        fields, arguments = call.header.fields, call.body
        client, interface = (
            fields[HeaderFields.sender],
            fields[HeaderFields.interface].split(".")[-1],
        )
        reply, closing = (), None
        match fields[HeaderFields.member], fields.get(HeaderFields.signature):
            case "Register", "sa{sv}":
                assert client not in self._registered, "it must come first, and once"
                self._registered[client] = arguments[0]
            case "Get", "ss":
                self._registered.setdefault(client, None)
                assert arguments[0].removeprefix(PREFIX) in self.interfaces
                reply = ("v", (("u", 2),))
            case "CreateSession", "a{sv}":
                assert self._registered[client], "an app id is required"
                self.sessions[interface] = (client, f"{PATH}/session/s{next(self._serials)}")
                reply = self._respond(call, {"session_handle": ("s", self.sessions[interface][1])})
            case "ListShortcuts", "oa{sv}":
                reply = self._respond(call, {"shortcuts": ("a(sa{sv})", [])})
            case "BindShortcuts", "oa(sa{sv})sa{sv}":
                self.triggers = {n: plain(o)["preferred_trigger"] for n, o in arguments[1]}
                granted = [
                    (name, {"trigger_description": ("s", "Meta+D")}) for name in self.triggers
                ]
                reply = self._respond(call, {"shortcuts": ("a(sa{sv})", granted)}, self.consents)
            case "SelectDevices", "oa{sv}":
                options = plain(arguments[1])
                assert (options["types"], options["persist_mode"]) == (1, 2)
                self.prompts += self._token is None or options.get("restore_token") != self._token
                reply = self._respond(call, {})
            case "RequestClipboard", "oa{sv}":
                self._clipboard_session = arguments[0]
            case "Start", "osa{sv}":
                self._token = str(uuid4())
                results = {"devices": ("u", 1), "restore_token": ("s", self._token)}
                results["clipboard_enabled"] = ("b", self._clipboard_session == arguments[0])
                self._announce()
                reply = self._respond(call, results, self.consents)
            case "NotifyKeyboardKeysym", "oa{sv}iu":
                assert arguments[0] == self.sessions["RemoteDesktop"][1]
                self.keys.append(arguments[2:])
                if arguments[2:] == (self.paste_key, 1):
                    threading.Thread(target=self.paste, daemon=True).start()
            case "SetSelection", "oa{sv}":
                self._offered = plain(arguments[1])["mime_types"]
                self._announce()
            case "SelectionWrite", "ou":
                self._transfers[arguments[1]], closing = os.pipe()
                reply = ("h", (closing,))
            case "SelectionRead", "os":
                closing = os.memfd_create("selection")
                os.pwrite(closing, self._copied[arguments[1]], 0)
                reply = ("h", (closing,))
            case ("SelectionWriteDone", "oub") | ("Close", None):
                pass
            case unknown:
                raise LookupError(unknown)
        self._bus.send(new_method_return(call, *reply))
        if closing is not None:
            os.close(closing)

    def paste(self):
        self.pasted.append(self.read("text/plain;charset=utf-8").decode())

    def _respond(self, call, results, consents=True):
        """Before the reply, which the specification allows."""
        client = call.header.fields[HeaderFields.sender]
        token = plain(call.body[-1])["handle_token"]
        path = f"{PATH}/request/{client[1:].replace('.', '_')}/{token}"
        self._signal(
            client,
            path,
            "Request",
            "Response",
            "ua{sv}",
            int(not consents),
            results if consents else {},
        )
        return "o", (path,)
