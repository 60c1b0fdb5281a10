"""The desktop portals of GNOME, KDE and Hyprland, over D-Bus."""
