"""What the user has chosen, and the changes that can be made to it."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field, structs

from hateblur.errors import HateblurError
from hateblur.policy import MAX_THRESHOLD, MIN_THRESHOLD, Level, Policy
from hateblur_server.hosts import site_name
from hateblur_server.limits import MAX_PROFILES, MAX_SITES, MAX_WORDS

Style = Literal["blur", "bar", "post"]
SiteRule = Literal["off", "light", "standard", "strict"]
Threshold = Annotated[float, Meta(ge=MIN_THRESHOLD, le=MAX_THRESHOLD)]
Name = Annotated[str, Meta(min_length=1, max_length=60)]
ProfileId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Address = Annotated[str, Meta(max_length=2048)]
Words = Annotated[list[Annotated[str, Meta(max_length=100)]], Meta(max_length=MAX_WORDS)]
Moment = Annotated[float, Meta(ge=0, le=1e11, description="Seconds since 1970, UTC")]


class Strict(Struct, forbid_unknown_fields=True):
    """A misspelt field is refused, not ignored."""


class Thresholds(Strict):
    """A level's sliders. Null is the model's own threshold."""

    hate: Threshold | None = None
    offensive: Threshold | None = None


class Profile(Strict):
    name: Name
    level: Level = "standard"
    thresholds: dict[Level, Thresholds] = field(default_factory=dict)
    always: Words = field(default_factory=list)
    never: Words = field(default_factory=list)
    sites: Annotated[dict[Address, SiteRule], Meta(max_length=MAX_SITES)] = field(default_factory=dict)
    style: Style = "blur"
    hide_until_checked: bool = False
    hide_when_away: bool = False

    def tidy(self) -> None:
        """Bring what a person typed into the one form that is stored."""
        self.name = " ".join(self.name.split())
        if not self.name:
            raise HateblurError("A profile needs a name.")
        self.always, self.never = _tidy_words(self.always), _tidy_words(self.never)
        self.sites = {site_name(host): rule for host, rule in self.sites.items()}
        if len(self.sites) > MAX_SITES:
            raise HateblurError(f"A profile holds at most {MAX_SITES:,} site rules.")

    def policy(self, level: Level, *, sliders: bool = True) -> Policy:
        chosen = (sliders and self.thresholds.get(level)) or Thresholds()
        return Policy(level, chosen.hate, chosen.offensive, tuple(self.always), tuple(self.never))


class Settings(Strict):
    """All settings: what is stored, exported and imported. The PIN is not among them."""

    format: Literal[1]
    active: ProfileId
    profiles: Annotated[dict[ProfileId, Profile], Meta(min_length=1, max_length=MAX_PROFILES)]
    enabled: bool = True
    paused_until: Moment | None = None
    history: bool = True

    @classmethod
    def default(cls) -> "Settings":
        return cls(format=1, active="default", profiles={"default": Profile("Default")})

    @property
    def profile(self) -> Profile:
        return self.profiles[self.active]

    def tidy(self) -> None:
        if self.active not in self.profiles:
            raise HateblurError("The active profile must be one of the profiles.")
        if len(self.profiles) > MAX_PROFILES:
            raise HateblurError(f"There can be at most {MAX_PROFILES} profiles.")
        for profile in self.profiles.values():
            profile.tidy()
        if len({profile.name.casefold() for profile in self.profiles.values()}) < len(self.profiles):
            raise HateblurError("Two profiles cannot have the same name.")


class SiteChange(Strict):
    host: Address
    rule: SiteRule | None


class _Look(Strict):
    level: Level | UnsetType = UNSET
    style: Style | UnsetType = UNSET
    hide_until_checked: bool | UnsetType = UNSET
    site: SiteChange | UnsetType = UNSET

    def apply_to(self, profile: Profile) -> None:
        copy_given(self, profile)
        if isinstance(self.site, SiteChange):
            if self.site.rule:
                profile.sites[site_name(self.site.host)] = self.site.rule
            else:
                profile.sites.pop(site_name(self.site.host), None)


class PopupChange(_Look):
    """What the extension may change. Fields left out stay as they are."""

    enabled: bool | UnsetType = UNSET
    paused_until: Moment | UnsetType | None = UNSET


class ProfileChange(_Look):
    """A change to one profile. Fields left out stay as they are."""

    name: Name | UnsetType = UNSET
    thresholds: dict[Level, Thresholds] | UnsetType = UNSET
    always: Words | UnsetType = UNSET
    never: Words | UnsetType = UNSET
    hide_when_away: bool | UnsetType = UNSET


class GeneralChange(Strict):
    """A change to what all profiles share. Fields left out stay as they are."""

    active: ProfileId | UnsetType = UNSET
    history: bool | UnsetType = UNSET
    enabled: bool | UnsetType = UNSET
    paused_until: Moment | UnsetType | None = UNSET


def copy_given(change: Struct, target: Struct) -> None:
    """Copy the fields that the change gives and the target has."""
    for name, value in structs.asdict(change).items():
        if value is not UNSET and name in target.__struct_fields__:
            setattr(target, name, value)


def _tidy_words(words: list[str]) -> list[str]:
    spaced = (" ".join(word.split()) for word in words)
    return list({word.casefold(): word for word in spaced if word}.values())
