"""A run's folder: what training leaves for export, and what it needs in order to resume."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from hateblur.errors import HateblurError
from hateblur.normalise import Normaliser
from hateblur.training.batches import Encoder
from hateblur.training.examples import Example
from hateblur.training.network import Network, Shape
from hateblur.training.recipe import Recipe, Retraining


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    """Make a file or folder under another name first, so that a kill never leaves half of one."""
    partial = path.with_name(f"{path.name}.partial")
    write(partial)
    partial.replace(path)


@dataclass(frozen=True)
class Run:
    folder: Path

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    @property
    def finished(self) -> bool:
        return (self / "weights.safetensors").exists()

    def write_json(self, name: str, value: object) -> None:
        write_whole(self / f"{name}.json", lambda path: path.write_bytes(msgspec.json.encode(value)))

    def claim(self, plan: object) -> None:
        """Start a run here, or go on with one of the same plan. Nothing else is ever written over."""
        if self.finished:
            raise HateblurError(f"{self.folder} holds a finished run. Choose another --out, or delete it.")
        if (self / "recipe.json").exists():
            if not self._follows(plan):
                raise HateblurError(f"{self.folder} holds a run of another recipe. Choose another --out.")
        elif self.folder.exists() and any(self.folder.iterdir()):
            raise HateblurError(f"{self.folder} is not empty and holds no run. Choose another --out.")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.write_json("recipe", plan)

    def _follows(self, plan: object) -> bool:
        try:
            return msgspec.json.decode((self / "recipe.json").read_bytes(), type=type(plan)) == plan
        except msgspec.DecodeError:
            return False

    def recipe(self) -> Recipe | Retraining:
        try:
            plan: Recipe | Retraining = msgspec.json.decode(
                (self / "recipe.json").read_bytes(), type=Recipe | Retraining
            )
        except (FileNotFoundError, msgspec.DecodeError) as error:
            raise HateblurError(f"{self.folder} is not the run of a classifier ({error})") from error
        return plan

    def shape(self) -> Shape:
        return msgspec.json.decode((self / "shape.json").read_bytes(), type=Shape)

    def examples(self, name: str) -> dict[str, list[Example]]:
        """Examples stored by source."""
        return msgspec.json.decode((self / f"{name}.json").read_bytes(), type=dict[str, list[Example]])

    def encoder(self) -> Encoder:
        tokenizer = Tokenizer.from_file(str(self / "tokenizer.json"))
        return Encoder(Normaliser.load(self / "normaliser"), tokenizer, self.shape().window)

    def weights(self) -> Path:
        if not self.finished:
            raise HateblurError(
                f"{self.folder} is not a finished run. Repeat its `hateblur train` to resume it."
            )
        return self / "weights.safetensors"

    def network(self) -> Network:
        weights = load_file(self.weights())
        network = Network(self.shape())
        network.load_state_dict(weights)
        if isinstance(recipe := self.recipe(), Recipe):
            network.cut(recipe.depth_in(recipe.phases[-1]))
        return network.eval()

    def finish(self, network: Network) -> None:
        write_whole(self / "weights.safetensors", lambda path: save_file(network.state_dict(), path))
        (self / "checkpoint.pt").unlink(missing_ok=True)
