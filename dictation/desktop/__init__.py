"""Global hotkeys, and getting text into the app that has the focus, for each desktop."""
