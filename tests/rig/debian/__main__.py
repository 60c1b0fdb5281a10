"""Builds ahead of time what the tests on GNOME would otherwise wait for."""

from tests.rig.debian.package import built_package
from tests.rig.debian.roots import root_of

built_package()
root_of("gnome")
