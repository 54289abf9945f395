"""Real measurements, shipped with the package. data/CREDITS.md says whose they are."""

import csv
import gzip
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np

from mllib.arrays import Array, Floats
from mllib.datasets.dataset import Dataset
from mllib.validation import check_choice

FOLDER = files("mllib.datasets") / "data"
PENGUINS_CSV = FOLDER / "penguins.csv"
MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def penguins(features: Sequence[str] = MEASUREMENTS) -> Dataset:
    """The species of the 342 penguins that were measured, of 344 in the file.

    Collected by Kristen Gorman and Palmer Station LTER, Antarctica. CC0.
    """
    rows = csv.DictReader(PENGUINS_CSV.read_text(encoding="utf-8").splitlines())
    measured = [row for row in rows if all(row[name] != "NA" for name in MEASUREMENTS)]
    X = np.array([[float(row[name]) for name in MEASUREMENTS] for row in measured])
    species, y = np.unique([row["species"] for row in measured], return_inverse=True)
    return _dataset(X, y, MEASUREMENTS, features, "species", tuple(species.tolist()))


def doctor_visits(features: Sequence[str] | None = None) -> Dataset:
    """Counts of visits to a doctor, for 2,019 records of health and insurance.

    Every tenth record of the RAND Health Insurance Experiment. Public domain.
    """
    return _read("doctor_visits.csv", features, "visits")


def diabetes(features: Sequence[str] | None = None) -> Dataset:
    """How far diabetes progressed in a year, and ten measurements, for 442 patients.

    The measurements are in their own units: standardise them before a penalty is applied.
    From Efron, Hastie, Johnstone and Tibshirani, "Least Angle Regression" (2004).
    """
    return _read("diabetes.csv.gz", features, "progression")


def breast_cancer(features: Sequence[str] | None = None) -> Dataset:
    """Thirty measurements of cell nuclei in 569 breast masses. Class 1 is malignant.

    By Wolberg, Mangasarian and Street, from the UCI Machine Learning Repository. CC BY 4.0.
    """
    return _read("breast_cancer.csv.gz", features, "diagnosis", ("benign", "malignant"))


def digits() -> Dataset:
    """1,797 handwritten digits. A row is 8 x 8 pixels, top row first, from 0 (no ink) to 16.

    By Alpaydin and Kaynak, from the UCI Machine Learning Repository. CC BY 4.0.
    """
    data = _read("digits.csv.gz", None, "digit", tuple("0123456789"))
    return replace(data, bounds=np.tile([0.0, 16.0], (64, 1)))


def _read(
    file: str, features: Sequence[str] | None, target: str, class_names: tuple[str, ...] = ()
) -> Dataset:
    names, X, y = _table(file, target)
    y = y.astype(int if class_names else float)
    return _dataset(X, y, names, names if features is None else features, target, class_names)


@cache
def _table(file: str, target: str) -> tuple[list[str], Floats, Floats]:
    """The features' names, X and y, from a CSV file that holds a header and numbers."""
    content = (FOLDER / file).read_bytes()
    text = (gzip.decompress(content) if file.endswith(".gz") else content).decode()
    header, *lines = text.splitlines()
    names, table = header.split(","), np.loadtxt(lines, delimiter=",")
    column = names.index(target)
    del names[column]
    return names, np.delete(table, column, axis=1), table[:, column]


def _dataset(
    table: Floats,
    y: Array,
    offered: Sequence[str],
    features: Sequence[str],
    target_name: str,
    class_names: tuple[str, ...],
) -> Dataset:
    names = (features,) if isinstance(features, str) else tuple(features)
    for name in names or [None]:
        check_choice("Each feature", name, offered)
    X = np.take(table, [offered.index(name) for name in names], axis=1)
    margin = 0.05 * np.ptp(X, axis=0)
    return Dataset(
        X=X,
        y=y,
        bounds=np.column_stack([X.min(axis=0) - margin, X.max(axis=0) + margin]),
        flipped=np.zeros(len(X), dtype=bool),
        feature_names=names,
        class_names=class_names,
        target_name=target_name,
    )
