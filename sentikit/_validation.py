"""Check the parts that are read from a model file. The compiled loops trust their shapes."""

from sentikit._types import Matrix


def require(holds: object, part: str) -> None:
    """Raise an error that names `part` unless the condition `holds`."""
    if not holds:
        raise ValueError(f"its {part} is not valid")


def are_floats(shape: tuple[int, ...], *arrays: Matrix) -> bool:
    """Whether all the `arrays` hold floats, in this `shape`."""
    return all(array.shape == shape and array.dtype.kind == "f" for array in arrays)
