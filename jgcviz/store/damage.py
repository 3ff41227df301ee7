"""Check the files of one data set: a project's first samples, or a batch."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from jgcviz.errors import Code, ProjectError
from jgcviz.store import unsealed
from jgcviz.store.checksums import blocks_of, checksum_of_blocks
from jgcviz.store.dataset_files import DESCRIPTION, ZOOM_FILES, read_description
from jgcviz.store.layout import recover_command
from jgcviz.store.seal import SEAL, SPARE_IDS, Stamp, read_seal, stamps_of, write_seal

_SPARES: Final = (SEAL, SPARE_IDS)
_MOST_NAMED: Final = 5
MISSING, CUT, CHANGED = "is missing", "is cut short", "is damaged"


@dataclass(frozen=True)
class Damage:
    file: Path
    how: str

    def __str__(self) -> str:
        return f"{self.file} {self.how}"

    @property
    def is_of_zoom(self) -> bool:
        return self.file.name in ZOOM_FILES

    @property
    def is_of_spare(self) -> bool:
        return self.file.name in _SPARES

    @property
    def stops_work(self) -> bool:
        return not (self.is_of_zoom or self.is_of_spare)

    def warning(self) -> str:
        """For damage that does not stop the work."""
        if self.is_of_zoom:
            return f"{self}, so zooming may show a small or a spoilt picture. No label is affected."
        return f"{self}. It is only a safeguard, and opening the project to label writes it anew."


class DamagedDataError(ProjectError):
    code = Code.DAMAGED_DATA

    def __init__(self, project: Path, damage: Sequence[Damage]) -> None:
        super().__init__(
            f"The project's data is damaged: {named(damage)}. "
            f"Run `{recover_command(project)}` to rescue the labels."
        )
        self.project, self.damage = project, damage

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.project, self.damage)


@dataclass(frozen=True)
class Checked:
    folder: Path
    damage: list[Damage]
    stamps: dict[str, Stamp] | None = None  # None if the folder has no sound seal
    put_off: dict[Path, Stamp] = field(default_factory=dict)  # of which only the size was checked

    def is_sound(self, name: str) -> bool:
        return all(one.file != self.folder / name for one in self.damage)

    def renew_seal(self, ids: list[str]) -> None:
        """Only for the writer, and only of data that may be used. A full disk stops no opening."""
        if self.stamps and self.is_sound(SPARE_IDS):
            return
        with suppress(OSError):
            stamps = self.stamps
            if stamps is None:
                names = unsealed.expected_files(self.folder, read_description(self.folder))
                files = (self.folder / name for name in names if self.is_sound(name))
                stamps = stamps_of(self.folder, files)
            write_seal(self.folder, stamps, ids)


def named(damage: Sequence[Damage]) -> str:
    more = len(damage) - _MOST_NAMED
    return "; ".join([*map(str, damage[:_MOST_NAMED]), *[f"and {more:,} more"] * (more > 0)])


def check(folder: Path, most_zoom_bytes: float = float("inf")) -> Checked:
    """More zoom copies than ``most_zoom_bytes`` are put off. An OSError is no sign of damage."""
    if (stamps := read_seal(folder)) is None:
        return Checked(folder, _without_seal(folder))
    damage, put_off = [], {}
    for name, stamp in stamps.items():
        file = folder / name
        if name == ZOOM_FILES[0] and stamp.size > most_zoom_bytes:
            if not (how := _fault_of_size(file, stamp) or _fault_of_form(file)):
                put_off[file] = stamp
        else:
            how = fault_of(file, stamp, blocks_of(file))
        if how:
            damage.append(Damage(file, how))
    if any((folder / name).exists() for name in ZOOM_FILES):
        # One that was damaged when an older folder got its seal has no stamp.
        unstamped = (folder / name for name in ZOOM_FILES if name not in stamps)
        damage += [Damage(file, how) for file in unstamped if (how := _fault_of_form(file))]
    return Checked(folder, damage, stamps, put_off)


def fault_of(file: Path, stamp: Stamp, blocks: Iterable[bytes]) -> str | None:
    if how := _fault_of_size(file, stamp):
        return how
    try:
        return None if checksum_of_blocks(blocks) == stamp.checksum else CHANGED
    except OSError as error:
        if unsealed.is_no_damage(error):
            raise
        return CHANGED


def _fault_of_size(file: Path, stamp: Stamp) -> str | None:
    if not file.is_file():
        return MISSING
    size = file.stat().st_size
    return None if size == stamp.size else CUT if size < stamp.size else CHANGED


def _fault_of_form(file: Path) -> str | None:
    if not file.is_file():
        return MISSING
    return None if unsealed.is_readable(file) else CHANGED


def _without_seal(folder: Path) -> list[Damage]:
    try:
        description = read_description(folder)
        unsealed.require_form(description)
        names = unsealed.expected_files(folder, description)
        views = unsealed.view_files(folder, description)
        faults = {name: how for name in names if (how := _fault_of_form(folder / name))}
        for name in names:
            is_table = name.endswith(".parquet") and name not in faults
            if is_table and not unsealed.fits(folder / name, description):
                faults.setdefault(DESCRIPTION, f"(or else {name}) {CHANGED}")
        if faults.keys().isdisjoint(views) and not unsealed.views_match(folder, description):
            suspects = [name for name in views if name.endswith(".npy")] + [DESCRIPTION]
            others = ", ".join(suspects[1:])
            faults[suspects[0]] = f"(or else {others}) {CHANGED}" if others else CHANGED
    except (FileNotFoundError, NotADirectoryError):
        return [Damage(folder / DESCRIPTION, MISSING)]
    except (ValueError, KeyError, TypeError, AttributeError):
        return [Damage(folder / DESCRIPTION, CHANGED)]
    # A writer may have sealed the folder since the first look.
    if (description.get("sealed") or (folder / SEAL).exists()) and read_seal(folder) is None:
        faults[SEAL] = CHANGED if (folder / SEAL).exists() else MISSING
    return [Damage(folder / name, how) for name, how in faults.items()]
