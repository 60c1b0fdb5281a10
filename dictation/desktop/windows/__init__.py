"""Windows: SendInput takes Unicode, and a low-level hook shows keys going down and up."""
