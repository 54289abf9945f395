"""Grids of numbers as small images, which draw far faster than a rectangle for each cell.

A grid has shape (rows, columns), and its first row is the lowest on the chart. Strength is drawn
as opacity, so that one image suits a light page and a dark one.
"""

import base64
import math
import struct
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.datasets.dataset import grid as grid
from mllib.viz.theme import BLUE, COLOURS, ORANGE

TILE_GAP, TILE_CAPTION = 0.07, 0.22  # in widths of a tile


def class_pixels(probabilities: Floats, strength: float = 0.42) -> Array:
    """(..., classes) → RGBA: the likeliest class's colour, fading to nothing at a tie."""
    by_class = np.moveaxis(probabilities, -1, 0)
    best, second = by_class[0], np.zeros(by_class.shape[1:])
    winner = np.zeros(best.shape, dtype=np.intp)
    for k, p in enumerate(by_class[1:], start=1):
        winner[p > best] = k
        best, second = np.maximum(best, p), np.maximum(second, np.minimum(best, p))
    return _pixels(COLOURS, winner % len(COLOURS), strength * (best - second))


def signed_pixels(values: Floats, limit: float = 1, strength: float = 0.75) -> Array:
    """(...) → RGBA: blue at −limit, clear at 0 and orange at +limit."""
    opacity = strength * np.minimum(np.abs(values) / limit, 1)
    return _pixels((BLUE, ORANGE), (values > 0).astype(np.intp), opacity)


def on_grid(function: Any, bounds: Data, size: int = 100) -> Array:
    """A function of rows, such as `model.predict_proba`, at every cell of the grid."""
    x, y = np.meshgrid(*grid(bounds, size))
    values = np.asarray(function(np.column_stack([x.ravel(), y.ravel()])))
    return values.reshape(size, size, *values.shape[1:])


def picture(pixels: Array, bounds: Data) -> dict[str, Any]:
    """Rows for an `image` layer: one image, stretched over `bounds`."""
    (left, right), (bottom, top) = bounds
    return {"image": [png(pixels)], "x": left, "x2": right, "y": bottom, "y2": top}


def tiles(
    images: Sequence[Array] | Array, captions: Sequence[str], columns: int, items: Data = None
) -> dict[str, Any]:
    """Rows for a `thumbnails` panel. `items` are what pointing at each picks: 1, 2, 3, ..."""
    x, top = _corners(len(images), columns)
    return {
        "image": [png(image) for image in images],
        "x": x,
        "x2": x + 1,
        "y": top - 1,
        "y2": top,
        "text": captions,
        "item": np.arange(1, len(images) + 1) if items is None else items,
    }


def in_tiles(point: Data, bounds: Data, count: int, columns: int) -> dict[str, Any]:
    """Rows that mark the same point of the data in each of `count` tiles."""
    low, high = np.transpose(bounds)
    across, up = (np.asarray(point) - low) / (high - low)
    x, top = _corners(count, columns)
    return {"x": x + across, "y": top - 1 + up}


def tile_extent(count: int, columns: int) -> tuple[float, float]:
    """The width and height that `count` tiles cover."""
    return columns * (1 + TILE_GAP) - TILE_GAP, math.ceil(count / columns) * (1 + TILE_CAPTION)


def png(pixels: Array) -> str:
    """RGBA bytes of shape (rows, columns, 4) as a data URL."""
    height, width, _ = pixels.shape
    lines = np.zeros((height, 1 + 4 * width), dtype=np.uint8)  # each starts with filter type 0
    lines[:, 1:] = pixels[::-1].reshape(height, -1)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(lines.tobytes(), 1),
        b"IEND",
    ]
    file = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return "data:image/png;base64," + base64.b64encode(file).decode()


def _corners(count: int, columns: int) -> tuple[Floats, Floats]:
    row, column = np.divmod(np.arange(count), columns)
    return column * (1 + TILE_GAP), -row * (1 + TILE_CAPTION)


def _pixels(colours: Sequence[str], which: Array, opacity: Floats) -> Array:
    palette = np.frombuffer(bytes.fromhex("".join(c[1:] + "00" for c in colours)), dtype=np.uint32)
    pixels = palette[which][..., None].view(np.uint8)
    pixels[..., 3] = np.nan_to_num(opacity * 255 + 0.5)
    return pixels
