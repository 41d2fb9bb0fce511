"""The dashboard's routes for profiles, the PIN and backups. All but signing in need its token."""

import json
import secrets
from dataclasses import replace
from functools import partial
from typing import Annotated

from flask import Response, request
from msgspec import Meta, Struct, field, to_builtins

from hateblur.policy import LEVELS, Level, Policy
from hateblur_server import wire
from hateblur_server.context import context
from hateblur_server.endpoints import Api
from hateblur_server.errors import Refusal
from hateblur_server.guards import EXTENSION_SCHEMES, require_dashboard, require_pin
from hateblur_server.routes.scan import ScanReply, results_for_javascript
from hateblur_server.settings import (
    GeneralChange,
    Name,
    Profile,
    ProfileChange,
    Settings,
    Strict,
    Thresholds,
    copy_given,
)
from hateblur_server.store import Notice

api = Api("dashboard", "/v1/dashboard", require_dashboard)


class Overview(Struct):
    """`thresholds` are the model's own, for sliders that were never moved."""

    settings: Settings
    locked: bool
    notices: list[Notice]
    thresholds: dict[Level, dict[str, float]]


class Token(Struct):
    token: str


class NewPin(Strict):
    pin: Annotated[str, Meta(pattern=r"^[!-~]{4,64}$", description="4 to 64 ASCII characters, no spaces")]


class NewProfile(Strict):
    name: Name


class Preview(Strict):
    texts: Annotated[list[Annotated[str, Meta(max_length=1000)]], Meta(max_length=20)]
    thresholds: Thresholds = field(default_factory=Thresholds)


@api.on("POST", "/sign-in", guard=require_pin)
def sign_in() -> Token:
    """Trade the PIN for the dashboard's token, in a browser that does not have it yet."""
    pin_is_set = context().store.snapshot().state.pin_hash is not None
    if not pin_is_set or (request.origin or "").startswith(EXTENSION_SCHEMES):
        raise Refusal(403, "dashboard_token_required", "Run `hateblur dashboard` to open the dashboard.")
    require_pin()  # again, in case the PIN was set between the guard and here
    return Token(context().dashboard_token)


@api.on("GET", "/overview")
def overview() -> Overview:
    """Read all settings, and anything that the parent should be told."""
    state = context().store.snapshot().state
    thresholds = {level: context().scanner.thresholds(Policy(level)) for level in LEVELS}
    return Overview(state.settings, state.pin_hash is not None, state.notices, thresholds)


@api.on("DELETE", "/notices")
def dismiss_notices() -> Overview:
    """Dismiss the notices."""
    with context().store.edit(announce=False) as state:
        state.notices = []
    return overview()


@api.on("GET", "/settings", reply=Settings)
def export_settings() -> Response:
    """Export the settings, without the PIN."""
    document = json.dumps(to_builtins(context().store.snapshot().state.settings), indent=2)
    return Response(document + "\n", content_type="application/json")


@api.on("PUT", "/settings")
def import_settings(body: Settings) -> Overview:
    """Replace the settings with exported ones. The PIN, corrections and history stay."""
    with context().store.edit() as state:
        state.settings = body
    return overview()


@api.on("PATCH", "/settings")
def change_general(body: GeneralChange) -> Overview:
    """Choose the active profile, switch history or filtering on or off, or pause."""
    with context().store.edit() as state:
        copy_given(body, state.settings)
    return overview()


@api.on("POST", "/profiles")
def add_profile(body: NewProfile) -> Overview:
    """Add a profile with the default settings. It comes last in `profiles`."""
    with context().store.edit() as state:
        state.settings.profiles[secrets.token_hex(4) + "p"] = Profile(body.name)  # JS reorders numeric keys
    return overview()


@api.on("PATCH", "/profiles/<profile_id>")
def change_profile(profile_id: str, body: ProfileChange) -> Overview:
    """Change a profile."""
    with context().store.edit() as state:
        body.apply_to(_profile(state.settings, profile_id))
    return overview()


@api.on("DELETE", "/profiles/<profile_id>")
def remove_profile(profile_id: str) -> Overview:
    """Remove a profile that is not the active one."""
    with context().store.edit() as state:
        if _profile(state.settings, profile_id) is state.settings.profile:
            raise Refusal(409, "profile_in_use", "Make another profile the active one first.")
        del state.settings.profiles[profile_id]
    return overview()


@api.on("POST", "/profiles/<profile_id>/preview", reply=ScanReply)
def preview(profile_id: str, body: Preview) -> dict[str, object]:
    """Scan a few texts as a profile would with these sliders. Nothing is saved."""
    snapshot = context().store.snapshot()
    profile = _profile(snapshot.state.settings, profile_id)
    sliders = body.thresholds
    policy = replace(profile.policy(profile.level), hate=sliders.hate, offensive=sliders.offensive)
    results = wire.queue().run(partial(context().scanner.scan, body.texts, policy=policy))
    results = snapshot.corrections.apply(body.texts, results)
    return {"results": results_for_javascript(body.texts, results)}


@api.on("PUT", "/pin")
def set_pin(body: NewPin) -> Overview:
    """Set or change the PIN."""
    context().pin.set(body.pin.strip())  # the pattern's $ lets a final newline through
    return overview()


@api.on("DELETE", "/pin")
def remove_pin() -> Overview:
    """Remove the PIN."""
    context().pin.set(None)
    return overview()


def _profile(settings: Settings, profile_id: str) -> Profile:
    if profile_id not in settings.profiles:
        raise Refusal(404, "not_found", "There is no such profile.")
    return settings.profiles[profile_id]
