"""Real GNOME and Plasma without a screen, in a Debian 13 root. It needs to run as root."""
