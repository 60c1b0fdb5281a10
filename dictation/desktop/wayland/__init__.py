"""Compositors with the wlroots protocols, such as sway and Hyprland."""
