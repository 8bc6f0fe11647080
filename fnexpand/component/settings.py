"""The component's settings."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fnexpand.records import (
    DEFAULT_ANOMALY_RECALL,
    DEFAULT_BATCH_SIZE,
    DEFAULT_MODEL,
    DEFAULT_SPANS_KEY,
    SHIPPED_MODELS,
)
from fnexpand.validation import no_other_settings, validated


def _as_text(path: Any) -> Any:
    return os.fspath(path) if isinstance(path, os.PathLike) else path


def _several(paths: Any) -> Any:
    return () if not paths else [paths] if isinstance(paths, str | os.PathLike) else paths


def _split(pos: Any) -> list[str]:
    return " ".join(map(str, _several(pos))).replace(",", " ").lower().split()


_Path = Annotated[str, BeforeValidator(_as_text)]
_PartsOfSpeech = Annotated[tuple[Literal["n", "v", "a", "adv"], ...], Field(min_length=1)]


@no_other_settings
@dataclass(frozen=True, kw_only=True)
class Settings:
    """Paths are not checked here: a saved pipeline names ones that only its maker had."""

    model: _Path = DEFAULT_MODEL
    framenet: _Path | None = None
    expansion: Annotated[tuple[_Path, ...], BeforeValidator(_several)] = ()
    spans_key: str = DEFAULT_SPANS_KEY
    include_known: bool = False
    new_senses: bool = False
    elements: bool = False
    anomaly_recall: Annotated[float, Field(ge=0, le=1)] = DEFAULT_ANOMALY_RECALL
    pos: Annotated[_PartsOfSpeech, BeforeValidator(_split)] = ("n", "v", "a", "adv")
    terms: _Path | None = None
    batch_size: Annotated[int, Field(ge=1)] = DEFAULT_BATCH_SIZE
    device: str = "cpu"

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "Settings":
        return validated(cls, dict(config))

    def as_config(self) -> dict[str, Any]:
        folders = list(self.expansion)
        expansion = folders if len(folders) > 1 else next(iter(folders), None)
        return {**asdict(self), "pos": list(self.pos), "expansion": expansion}

    def paths(self) -> dict[str, str]:
        """The user's files and folders by their setting, with `expansion-2` for the second."""
        named = {
            "model": None if self.model in SHIPPED_MODELS else self.model,
            "framenet": self.framenet,
            **dict(zip(self._expansion_names(), self.expansion, strict=True)),
            "terms": self.terms,
        }
        return {name: path for name, path in named.items() if path}

    def with_paths(self, paths: Mapping[str, str]) -> "Settings":
        """With other values for some of `paths`."""
        changes: dict[str, Any] = {n: p for n, p in paths.items() if "expansion" not in n}
        expansions = dict(zip(self._expansion_names(), self.expansion, strict=True))
        expansions |= {name: path for name, path in paths.items() if name not in changes}
        return replace(self, expansion=tuple(expansions.values()), **changes)

    def anchored(self) -> "Settings":
        """With each path that exists made absolute, to mean the same from any working folder."""
        found = {name: Path(path).expanduser() for name, path in self.paths().items()}
        return self.with_paths({n: str(p.absolute()) for n, p in found.items() if p.exists()})

    def _expansion_names(self) -> list[str]:
        return [f"expansion-{n + 1}" if n else "expansion" for n in range(len(self.expansion))]
