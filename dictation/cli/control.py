"""The commands that are passed on to the running app."""

import click

from dictation.app.control.channel import send
from dictation.storage.files import config_folder

HELP = {
    "start": "Start dictating into the app that has the focus.",
    "stop": "Stop listening, and type what was said.",
    "toggle": "Start dictating, or stop.",
    "cancel": "Stop listening, and drop what has not been typed.",
    "insert": "Type the text that is held because it could not be delivered.",
    "status": "Print what the running app is doing.",
    "quit": "Finish the sentence, and end the running app.",
}


def control_command(name: str) -> click.Command:
    def tell() -> None:
        answer = send(config_folder(), name)
        if name == "status":
            click.echo(answer)

    return click.Command(name, callback=tell, help=HELP[name])
