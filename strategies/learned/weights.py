"""Writing and reading weights files, which hold the networks for one target or several.

A file is a NumPy zip of plain arrays, laid out as docs/learning.md says. Users pass such files
around, so reading runs no pickled code, and checks every array before a kernel sees it.
"""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stackpool.solver.errors import InputError
from stackpool.solver.rules import WRITTEN, Rules
from stackpool.solver.targets import Target
from stackpool.strategies.learned.features import OF_THE_HAND, set_of_each_feature
from stackpool.strategies.learned.network import OUTPUTS, Network
from stackpool.strategies.learned.policy import Policy

FORMAT = 3  # A format fixes what each feature means, as well as the layout of the file.


class _Sizes(NamedTuple):
    """How the networks of one format differ from another's."""

    lacking: int  # The features at the end of today's row that they do not read.
    outputs: int


_SIZES_BY_FORMAT = {1: _Sizes(len(OF_THE_HAND), 1), 2: _Sizes(0, OUTPUTS), 3: _Sizes(0, OUTPUTS)}
SHIPPED = Path(__file__).with_name("standard.npz")


def weights_file(policies: Iterable[Policy], config: str, rules: Rules = WRITTEN) -> bytes:
    """Return the content of a weights file, which also keeps its training's config and rules."""
    arrays: dict[str, Any] = {"format": FORMAT, "config": config}
    arrays["rules"] = json.dumps(rules.changes)
    for policy in policies:
        for layer, matrices in zip(
            Network._fields, zip(*policy.networks, strict=True), strict=True
        ):
            arrays[f"{policy.target}.{layer}"] = np.stack(matrices)
    content = io.BytesIO()
    np.savez(content, **arrays)
    return content.getvalue()


def read_weights(path: Path) -> dict[Target, Policy]:
    """Return the policy for each target in a file. Any fault in the file raises InputError."""
    arrays = _arrays(path)
    version = arrays.get("format")
    if version is None or version.shape or version.dtype.kind not in "iu":
        raise _bad(path, "is not a Stackpool weights file")
    if int(version) not in _SIZES_BY_FORMAT:
        message = (
            f"{path} has format {version}, and this Stackpool reads up to {FORMAT}. Upgrade it."
        )
        raise InputError("bad-weights", "weights", message)
    _rules(path, arrays)
    held = [target for target in Target if any(name.startswith(f"{target}.") for name in arrays)]
    if not held:
        raise _bad(path, "holds no target's weights")
    return {target: _policy(path, target, arrays) for target in held}


def read_rules(path: Path) -> Rules:
    """Return the rules that a file's networks were trained under.

    This does not check the file, so call it only on one that `read_weights` has accepted.
    """
    return _rules(path, _arrays(path))


def _rules(path: Path, arrays: Mapping[str, NDArray[Any]]) -> Rules:
    if arrays["format"] < 3:  # There were no house rules then.
        return WRITTEN
    try:
        return Rules(**json.loads(arrays["rules"].item()))
    except (KeyError, TypeError, ValueError):
        raise _bad(path, "does not say which rules it was trained under") from None


def _bad(path: Path, fault: str) -> InputError:
    return InputError("bad-weights", "weights", f"{path} {fault}. Make one with stackpool train.")


def _arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Return every array in a file, by name."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError("bad-file", "weights", f"Cannot read {path}: {error.strerror}.") from None
    try:
        # Each member is read whole, so that the zip's checksum is always checked.
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
        read = np.lib.format.read_array
        return {name: read(io.BytesIO(data), allow_pickle=False) for name, data in members.items()}
    except Exception:  # A damaged file can raise anything.
        raise _bad(path, "is damaged, or is not a weights file") from None


def _policy(path: Path, target: Target, arrays: Mapping[str, NDArray[Any]]) -> Policy:
    """Return one target's policy. Each layer's array is networks × (inputs + 1) × units, where the
    extra row holds the biases.

    Compiled code checks no index, so every shape is checked here.
    """
    layers: list[NDArray[Any]] = []
    lacking, outputs = _SIZES_BY_FORMAT[int(arrays["format"])]
    inputs = len(set_of_each_feature(target)) - lacking
    for name in (f"{target}.{layer}" for layer in Network._fields):
        if (layer := arrays.get(name)) is None:
            raise _bad(path, f"lacks the array {name}")
        layers.append(layer)
        last = len(layers) == len(Network._fields)
        fits = layer.ndim == 3 and layer.size and layer.shape[:2] == (len(layers[0]), inputs + 1)
        if not fits or (last and layer.shape[2] != outputs):
            raise _bad(path, f"has the wrong shape for {name}, {layer.shape}")
        if layer.dtype != np.float32 or not np.isfinite(layer).all():
            raise _bad(path, f"has values in {name} that are not finite 32-bit floats")
        inputs = layer.shape[2]
    stacked = map(np.ascontiguousarray, layers)
    return Policy(target, tuple(Network(*matrices) for matrices in zip(*stacked, strict=True)))
