"""The networks on which captions can be shared. Finding them sends nothing."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address

import psutil

from dictation.errors import DictationError

# The room's phones are on none of these: containers, virtual machines and VPNs.
_VIRTUAL = re.compile(
    r"(?i)docker|br-|virbr|veth|lx[cd]br|podman|cni|vmnet|vmware|vbox|virtualbox|bridge"
    r"|u?tun|tap|wg|zt|ppp|tailscale|.*vpn"
)


@dataclass(frozen=True)
class Network:
    name: str
    address: IPv4Address
    """This computer's address on the network."""

    @property
    def title(self) -> str:
        return "This computer only" if self.address.is_loopback else f"{self.name} ({self.address})"

    @property
    def audience(self) -> str:
        """Who can read along, in one sentence."""
        if self.address.is_loopback:
            return "Only programs on this computer can read along."
        if self.address.is_global:
            return "Anyone who has the address can read along, perhaps from the whole internet."
        return f"Anyone on the network “{self.name}” who has the address can read along."

    @property
    def is_for_rooms(self) -> bool:
        is_local = self.address.is_private and not self.address.is_link_local
        return is_local and not (self.address.is_loopback or _VIRTUAL.match(self.name))


THIS_COMPUTER = Network("", IPv4Address("127.0.0.1"))


def find_networks() -> list[Network]:
    """The first is the default: a private network, or else this computer alone."""
    states = psutil.net_if_stats()
    found = [
        Network(name, IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    ]
    others = [each for each in found if not (each.is_for_rooms or each.address.is_loopback)]
    return [*(each for each in found if each.is_for_rooms), THIS_COMPUTER, *others]


def find_network(asked: str) -> Network:
    """Find a network by its name, or by this computer's address on it."""
    with suppress(ValueError):
        address = THIS_COMPUTER.address if asked.lower() == "localhost" else IPv4Address(asked)
        if address.is_loopback:
            return Network("", address)
    networks = find_networks()
    for network in networks:
        if asked.casefold() in (network.name.casefold(), str(network.address)):
            return network
    raise DictationError(
        f"This computer has no network or address “{asked}”.",
        f"Use one of: {', '.join(str(each.address) for each in networks)}.",
    )


def check_not_private(*, is_private: bool) -> None:
    if is_private:
        raise DictationError(
            "Captions are not shared in private mode.", "Turn it off in the app's settings first."
        )
