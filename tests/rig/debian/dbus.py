"""Calls on a machine's buses, from outside it."""

from jeepney import DBusAddress, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_ANSWER_S = 60

# The desktop's programs want a system bus, but do without its services.
SYSTEM_BUS = """<busconfig><listen>unix:path=/run/dbus/system_bus_socket</listen>
<policy context="default"><allow user="*"/><allow own="*"/>
<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""
# The tests run as root, whom a session's bus would turn away.
SESSION_BUS = """<busconfig><include>/usr/share/dbus-1/session.conf</include>
<policy context="default"><allow user="root"/></policy></busconfig>"""


class Bus:
    def __init__(self, socket, answer_s=_ANSWER_S):
        self._answer_s = answer_s
        self.connection = open_dbus_connection(f"unix:path={socket}", auth_timeout=_ANSWER_S)

    def call(self, name, path, method, signature=None, *arguments):
        """`method` starts with its interface. Returns all the results."""
        interface, _, member = method.rpartition(".")
        address = DBusAddress(path, name, interface)
        return self._ask(new_method_call(address, member, signature, arguments))

    def get(self, name, path, attribute):
        interface, _, member = attribute.rpartition(".")
        [(_signature, value)] = self._ask(
            Properties(DBusAddress(path, name, interface)).get(member)
        )
        return value

    def has(self, name):
        return self._ask(message_bus.NameHasOwner(name))[0]

    def close(self):
        self.connection.close()

    def _ask(self, message):
        return unwrap_msg(self.connection.send_and_get_reply(message, timeout=self._answer_s))
