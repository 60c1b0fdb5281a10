"""What Wayland compositors offer beyond windows: keyboards, layers and the clipboard."""
