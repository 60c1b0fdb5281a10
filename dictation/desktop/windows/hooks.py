"""Keeps low-level hooks in place.

Windows removes one that answers late, as ours does while another thread holds the GIL or memory is
paged out, and tells nobody. So they are set anew every so often.
"""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from ctypes import c_int, c_int32, c_size_t, c_ssize_t, c_void_p
from functools import partial
from typing import Any

from dictation.desktop.windows.system import System

KEYBOARD, MOUSE = 13, 14

Filter = Callable[[int, int], bool]
"""Takes a message and the address of its details, and says whether to swallow it."""

_RENEWAL_MS = 1000
_WM_QUIT, _WM_APP = 0x12, 0x8000


class Hooks:
    """The callables run on its thread. `on_renewed` is told whether a hook had been removed."""

    def __init__(
        self,
        system: System,
        filters: Mapping[int, Filter],
        is_wanted: Callable[[int], bool],
        on_renewed: Callable[[bool], None],
    ) -> None:
        self._system = system
        self._is_wanted = is_wanted
        self._on_renewed = on_renewed
        signature = system.function_type(c_ssize_t, c_int, c_size_t, c_void_p)
        self._procedures = {k: signature(partial(self._on_hook, f)) for k, f in filters.items()}
        self._handles: list[int] = []
        self._thread_id = 0

    @property
    def are_set(self) -> bool:
        return bool(self._thread_id)

    def start(self) -> bool:
        """Whether they are in place. It may be called again."""
        if not self._thread_id:
            started: Future[int] = Future()
            threading.Thread(target=self._run, args=(started,), name="hook", daemon=True).start()
            self._thread_id = started.result()
        return self.are_set

    def renew_soon(self) -> None:
        self._post(_WM_APP)

    def close(self) -> None:
        self._post(_WM_QUIT)

    def _post(self, message: int) -> None:
        if self._thread_id:
            post = self._system.user32.PostThreadMessageW
            post(self._thread_id, message, c_size_t(), c_ssize_t())

    def _run(self, started: Future[int]) -> None:
        user32 = self._system.user32
        self._replace(self._set())
        started.set_result(self._system.kernel32.GetCurrentThreadId() if self._handles else 0)
        if self._handles:
            user32.SetTimer(None, c_size_t(), _RENEWAL_MS, None)
            message = (c_int32 * 16)()  # room for an MSG; the hooks are called during the wait
            while user32.GetMessageW(message, None, 0, 0) > 0:
                if handles := self._set():  # first, so that no key slips through
                    self._on_renewed(self._replace(handles))
            self._replace([])

    def _set(self) -> list[int]:
        module = c_void_p(self._system.kernel32.GetModuleHandleW(None))
        handles = (
            self._system.user32.SetWindowsHookExW(kind, procedure, module, 0)
            for kind, procedure in self._procedures.items()
            if self._is_wanted(kind)
        )
        return list(filter(None, handles))

    def _replace(self, handles: list[int]) -> bool:
        """Whether one of the old ones was gone already."""
        old, self._handles = self._handles, handles
        unhook = self._system.user32.UnhookWindowsHookEx
        return 0 in [unhook(c_void_p(handle)) for handle in old]

    def _on_hook(self, swallows: Filter, action: int, message: int, details: Any) -> int:
        if action == 0 and swallows(message, details):
            return 1
        call_next = self._system.user32.CallNextHookEx
        return int(call_next(None, action, c_size_t(message), c_void_p(details)))
