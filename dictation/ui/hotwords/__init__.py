"""The hotword panel and its dialogs."""
