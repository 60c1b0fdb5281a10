"""Builds a Debian root for each desktop, once for the machine."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

USER, USER_ID = "speaker", 1000

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dictation-ci" / "roots"
_SUITE = "trixie"
_SESSION = """at-spi2-core dbus-daemon dbus-user-session fonts-dejavu-core libgl1-mesa-dri
    libglib2.0-bin pipewire pipewire-pulse pulseaudio-utils wireplumber wl-clipboard
    xdg-desktop-portal"""
# The package is installed without a network, so what it depends on must be here.
_FOR_THE_PACKAGE = """ca-certificates fontconfig libegl1 libgl1 libportaudio2 libxcb-cursor0
    libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0"""
_DESKTOPS = {
    "gnome": """dconf-cli firefox-esr gir1.2-gtk-3.0 gnome-control-center gnome-settings-daemon
        gnome-shell gnome-terminal gnome-text-editor ibus ibus-gtk3 ibus-gtk4 ibus-hangul
        librsvg2-common mousepad python3-gi xdg-desktop-portal-gnome xdg-desktop-portal-gtk
        xwayland""",
    "plasma": """konsole kwin-wayland kwrite plasma-desktop plasma-workspace qt6-wayland scrot
        xdg-desktop-portal-kde xdotool xvfb""",
}


def root_of(desktop):
    """Nothing writes to it afterwards. Another list of packages gives another root."""
    packages = sorted(f"{_SESSION} {_FOR_THE_PACKAGE} {_DESKTOPS[desktop]}".split())
    digest = hashlib.sha256(" ".join([_SUITE, *packages]).encode()).hexdigest()
    root = _CACHE / f"{desktop}-{digest[:12]}"
    with locked(root.with_suffix(".lock")):
        if not root.exists():
            unfinished = root.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            _bootstrap(unfinished, packages)
            unfinished.rename(root)
    return root


@contextmanager
def locked(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _bootstrap(folder, packages):
    unread = ("doc", "help", "locale", "man", "wallpapers")
    command = [
        # Its mounts end with the namespace, even if it is killed.
        *("unshare", "--mount", "mmdebstrap", "--variant=apt", f"--include={','.join(packages)}"),
        "--dpkgopt=force-unsafe-io",
        *(f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in unread),
        f'--customize-hook=chroot "$1" useradd --uid {USER_ID} --shell /bin/bash {USER}',
        *(_SUITE, folder, *_mirror()),
    ]
    built = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if built.returncode:
        raise RuntimeError(f"mmdebstrap failed:\n{built.stderr[-4000:]}")


def _mirror():
    """The one that this machine uses. Without one, mmdebstrap takes its default."""
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()[:1]
