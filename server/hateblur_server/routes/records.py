"""The dashboard's routes for what has been recorded: history and corrections."""

from datetime import date
from typing import Annotated, Literal

from flask import Response
from msgspec import Meta, Struct

from hateblur_server import history
from hateblur_server.context import context
from hateblur_server.corrections import Correction
from hateblur_server.endpoints import Api
from hateblur_server.guards import require_dashboard
from hateblur_server.limits import HISTORY_DAYS
from hateblur_server.settings import Strict

api = Api("records", "/v1/dashboard", require_dashboard)


class Period(Struct):
    days: Annotated[int, Meta(ge=1, le=HISTORY_DAYS)] = 30


class CorrectionList(Struct):
    corrections: list[Correction]


class Relabel(Strict):
    label: Literal["offensive", "hate"]


@api.on("GET", "/history")
def read_history(query: Period) -> history.History:
    """Read how much was hidden, by day, site and category."""
    return history.read(context().store, query.days, date.today())


@api.on("DELETE", "/history")
def erase_history() -> None:
    """Erase the history."""
    history.erase(context().store)


@api.on("GET", "/corrections")
def list_corrections() -> CorrectionList:
    """List the corrections, newest first."""
    return CorrectionList(list(reversed(context().store.snapshot().corrections.items)))


@api.on("GET", "/corrections.csv", reply=str, media_type="text/csv")
def export_corrections() -> Response:
    """Export the corrections as `text,label`, for `hateblur train --from default --data`."""
    return Response(context().store.snapshot().corrections.to_csv(), mimetype="text/csv")


@api.on("PATCH", "/corrections/<correction_id>")
def relabel_correction(correction_id: str, body: Relabel) -> None:
    """Say whether a text marked to be hidden is hate or offence, for training."""
    context().store.relabel_correction(correction_id, body.label)


@api.on("DELETE", "/corrections")
def remove_corrections() -> None:
    """Remove every correction."""
    context().store.remove_corrections()
