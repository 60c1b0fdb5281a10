"""Every place that holds the user's words. Expiry and **Delete all** both go by this list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from dictation.errors import DictationError
from dictation.storage.captions import delete_captions, expire_captions

if TYPE_CHECKING:
    from dictation.app.controller import Controller


@dataclass(frozen=True)
class Store:
    title: str
    delete: Callable[[], None]
    """Deletes all of it, damaged copies too. It is called on the front end's thread."""
    expire: Callable[[float], None] | None = None
    """Deletes what is older than so many days, or with 0 nothing. Any thread may call it."""
    is_ticked: bool = True
    """False for what the user has made by hand."""


def stores_of(app: "Controller") -> list[Store]:
    return [
        Store("The history and its sound", app.history.clear, partial(_expire_history, app)),
        Store("Waiting speech and held text", partial(_delete_waiting, app), app.pending.expire),
        Store("Saved captions, kept ones too", partial(_delete_captions, app), expire_captions),
        Store("Remembered voices", app.voices.clear),
        Store(
            "Transcribed recordings, meetings and your corrections",
            partial(_delete_recordings, app),
            is_ticked=False,
        ),
        Store("Hotword lists", app.preferences.delete_hotwords, is_ticked=False),
    ]


def expire(stores: Iterable[Store], days: float) -> None:
    _do_all(partial(store.expire, days) for store in stores if store.expire)


def delete(stores: Iterable[Store]) -> None:
    _do_all(store.delete for store in stores)


def _do_all(jobs: Iterable[Callable[[], None]]) -> None:
    """Run every job even if some fail, then raise their errors as one."""
    errors = []
    for job in jobs:
        try:
            job()
        except DictationError as error:
            errors.append(error)
    if errors:
        raise DictationError(" ".join(error.cause for error in errors), errors[0].remedy)


def _expire_history(app: "Controller", days: float) -> None:
    app.history.expire(days)
    if days:  # the sound may have been turned off while the app was closed
        app.history.trim_sound(app.preferences.settings.history_sound_bytes)


def _delete_waiting(app: "Controller") -> None:
    app.discard_pending()
    app.discard_held()


def _delete_recordings(app: "Controller") -> None:
    _do_all([app.meetings.clear, app.recordings.clear])


def _delete_captions(app: "Controller") -> None:
    if app.caption_record:
        app.caption_record.clear()
    delete_captions()
