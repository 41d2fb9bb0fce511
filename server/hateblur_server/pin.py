"""The parent's PIN: a slow hash, and a wait that doubles with each wrong guess."""

import hmac
import math
import secrets
import threading
import time
from collections.abc import Callable

from werkzeug.security import check_password_hash, generate_password_hash

from hateblur_server.errors import Refusal
from hateblur_server.store import Attempts, Notice, Store

# As slow as the usual scrypt settings, in 16 MB where they take 32 or more.
HASH_METHOD = "scrypt:16384:8:5"
FREE_ATTEMPTS = 5
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 60, 3600


class PinLock:
    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._store, self._clock = store, clock
        self._one_at_a_time = threading.Lock()
        self._key = secrets.token_bytes(32)
        self._proven = b""

    def set(self, pin: str | None) -> None:
        with self._one_at_a_time:
            pin_hash = None if pin is None else generate_password_hash(pin, HASH_METHOD)
            with self._store.edit() as state:
                state.pin_hash, state.attempts = pin_hash, Attempts()

    def reset(self) -> bool:
        """Remove a forgotten PIN, and leave word of it for the dashboard. False if none was set."""
        with self._store.edit() as state:
            was_set = state.pin_hash is not None
            state.pin_hash, state.attempts = None, Attempts()
            if was_set:
                state.notices.append(Notice("pin_reset", int(self._clock())))
        return was_set

    def check(self, pin: str | None) -> None:
        """Return if no PIN is set or this is it; refuse otherwise."""
        with self._one_at_a_time:
            state = self._store.snapshot().state
            if state.pin_hash is None:
                return
            if not pin:
                raise Refusal(403, "pin_required", "This needs the PIN, in the header X-Hateblur-Pin.")
            self._refuse_while_waiting(state.attempts)
            # The dashboard sends the PIN with every request; only the first pays for the slow hash.
            proof = hmac.digest(self._key, f"{state.pin_hash}:{pin}".encode(), "sha256")
            if not state.attempts.failures and hmac.compare_digest(proof, self._proven):
                return
            # Counted before it is checked, so that stopping the server mid-check buys no free guess.
            with self._store.edit(announce=False) as counted:
                self._refuse_while_waiting(counted.attempts)
                counted.attempts = Attempts(counted.attempts.failures + 1, self._clock())
            if not check_password_hash(state.pin_hash, pin):
                raise Refusal(403, "wrong_pin", "The PIN is wrong.")
            with self._store.edit(announce=False) as counted:
                counted.attempts = Attempts()
            self._proven = proof

    def _refuse_while_waiting(self, attempts: Attempts) -> None:
        if attempts.failures < FREE_ATTEMPTS:
            return
        wait = min(FIRST_WAIT_SECONDS << (attempts.failures - FREE_ATTEMPTS), LONGEST_WAIT_SECONDS)
        if (left := math.ceil(attempts.last + wait - self._clock())) > 0:
            message = f"Too many wrong PINs. Try again in {left} seconds."
            raise Refusal(429, "too_many_attempts", message, retry_after=left)
