"""`mwpgen analyze --revise`: where the mended families go, and writing them."""

from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.items.families import Family, save_family
from mwpgen.measurement.analysis import Analysis, Revision, revise_family


def revision_targets(path: Path, families: list[Path]) -> list[Path]:
    if not families:
        raise InputError("--revise needs a family file. Name it with --family.")
    is_file = path.suffix.lower() in (".yaml", ".yml")
    if not is_file and (path.is_file() or (path.suffix and not path.is_dir())):
        raise InputError(f"--revise writes family files, so name a .yaml file or a folder, and not {path}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    targets = [path if is_file else path / family.name for family in families]
    if len(set(targets)) < len(targets):
        raise InputError("For several families, give --revise a folder. Their files must have different names.")
    for target, family in zip(targets, families, strict=True):
        if target.exists() and target.resolve() != family.resolve():
            raise InputError(f"{target} exists already. Name a new one, or the family's own to revise it in place.")
    return targets


def write_revisions(
    analysis: Analysis, families: list[Family], sources: list[Path], targets: list[Path]
) -> tuple[Revision, list[Path]]:
    """All the changes together, and the files written. If any family changes, all are written, ready for export."""

    revisions: list[Revision] = []
    changes: list[str] = []
    left: list[str] = []
    for family, source, target in zip(families, sources, targets, strict=True):
        # Dropping a model from the only copy of its family would lose it.
        in_place = source.resolve() == target.resolve()
        revisions.append(revise_family(family, analysis.models, () if in_place else analysis.families))
        changes += revisions[-1].changes
        left += revisions[-1].left
        if in_place and any(one.name == family.id and one.verdict == "differ" for one in analysis.families):
            left.append(f"{family.id}: An item model is dropped only when --revise names a new file.")
    for revision, target in zip(revisions, targets, strict=True) if changes else ():
        target.parent.mkdir(exist_ok=True)
        save_family(revision.family, target)
    return Revision(revisions[0].family, tuple(changes), tuple(left)), targets if changes else []
