"""What the extension may read and do without pairing."""

import time
from datetime import date
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from hateblur.errors import HateblurError
from hateblur.policy import Level
from hateblur.results import Category
from hateblur_server import history
from hateblur_server.context import context
from hateblur_server.corrections import Verdict
from hateblur_server.endpoints import Api
from hateblur_server.guards import require_pin
from hateblur_server.hosts import site_name
from hateblur_server.limits import MAX_TEXT_LENGTH, WAIT_SECONDS
from hateblur_server.settings import Address, PopupChange, SiteRule, Strict, Style, copy_given
from hateblur_server.store import State

api = Api("popup", "/v1")


class InForce(Struct):
    revision: int
    profile: str
    enabled: bool
    paused_until: float | None
    level: Level
    style: Style
    hide_until_checked: bool
    hide_when_away: bool
    locked: bool
    history: bool
    sites: dict[str, SiteRule]


class Since(Struct):
    after: int | UnsetType = UNSET


class NewCorrection(Strict):
    text: Annotated[str, Meta(min_length=1, max_length=MAX_TEXT_LENGTH)]
    verdict: Verdict
    label: Literal["offensive", "hate"] = "offensive"


class Revision(Struct):
    revision: int


class CorrectionMade(Revision):
    id: str


class Counts(Strict):
    site: Address
    counts: dict[Category, Annotated[int, Meta(ge=0, le=1_000_000)]]


@api.on("GET", "/settings")
def read_settings(query: Since) -> InForce:
    """Read the settings in force. With `after`, first wait up to 20 seconds for another revision."""
    store = context().store
    if query.after == (revision := store.snapshot().state.revision):
        with context().waiters.place():
            store.wait_for_change(revision, WAIT_SECONDS)
    return _in_force(store.snapshot().state)


@api.on("PATCH", "/settings", guard=require_pin)
def change_settings(body: PopupChange) -> InForce:
    """Change what the popup offers."""
    with context().store.edit() as state:
        copy_given(body, state.settings)
        body.apply_to(state.settings.profile)
    return _in_force(state)


@api.on("POST", "/corrections", guard=require_pin)
def add_correction(body: NewCorrection) -> CorrectionMade:
    """Mark a text as fine, or a selection as one to hide."""
    if body.text.isspace():
        raise HateblurError("A correction needs some text.")
    store = context().store
    made = store.add_correction(body.text, body.verdict, "clean" if body.verdict == "fine" else body.label)
    return CorrectionMade(store.snapshot().state.revision, made)


@api.on("DELETE", "/corrections/<correction_id>", guard=require_pin)
def undo_correction(correction_id: str) -> Revision:
    """Undo a correction."""
    context().store.remove_correction(correction_id)
    return Revision(context().store.snapshot().state.revision)


@api.on("POST", "/reveal", guard=require_pin)
def reveal() -> None:
    """Ask whether hidden text may be shown."""


@api.on("POST", "/counts")
def add_counts(body: Counts) -> None:
    """Add to today's history, unless history is off."""
    site = site_name(body.site) if body.site else ""  # a local file has no host
    history.add(context().store, site, body.counts, date.today())


def _in_force(state: State) -> InForce:
    settings, profile = state.settings, state.settings.profile
    paused = settings.paused_until is not None and settings.paused_until > time.time()
    return InForce(
        revision=state.revision,
        profile=profile.name,
        enabled=settings.enabled,
        paused_until=settings.paused_until if paused else None,
        level=profile.level,
        style=profile.style,
        hide_until_checked=profile.hide_until_checked,
        hide_when_away=profile.hide_when_away,
        locked=state.pin_hash is not None,
        history=settings.history,
        sites=profile.sites,
    )
