"""macOS: Quartz events carry Unicode, and an event tap shows keys going down and up."""
