"""Real measurements, shipped with the package. data/CREDITS.md says whose they are."""

import csv
from collections.abc import Sequence
from importlib.resources import files
from importlib.resources.abc import Traversable

import numpy as np

from mllib.arrays import Array
from mllib.datasets.dataset import Dataset
from mllib.validation import check_choice

PENGUINS_CSV = files("mllib.datasets") / "data" / "penguins.csv"
DOCTOR_VISITS_CSV = files("mllib.datasets") / "data" / "doctor_visits.csv"
MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def penguins(features: Sequence[str] = MEASUREMENTS) -> Dataset:
    """The species of the 342 penguins that were measured, of 344 in the file.

    Collected by Kristen Gorman and Palmer Station LTER, Antarctica. CC0.
    """
    rows = [row for row in _rows(PENGUINS_CSV) if all(row[name] != "NA" for name in MEASUREMENTS)]
    species, y = np.unique([row["species"] for row in rows], return_inverse=True)
    return _dataset(rows, features, MEASUREMENTS, y, "species", tuple(species.tolist()))


def doctor_visits(features: Sequence[str] | None = None) -> Dataset:
    """Counts of visits to a doctor, for 2,019 records of health and insurance.

    Every tenth record of the RAND Health Insurance Experiment. Public domain.
    """
    rows = _rows(DOCTOR_VISITS_CSV)
    y = np.array([float(row.pop("visits")) for row in rows])
    offered = list(rows[0])
    return _dataset(rows, offered if features is None else features, offered, y, "visits")


def _rows(file: Traversable) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))


def _dataset(
    rows: list[dict[str, str]],
    features: Sequence[str],
    offered: Sequence[str],
    y: Array,
    target_name: str,
    class_names: tuple[str, ...] = (),
) -> Dataset:
    names = (features,) if isinstance(features, str) else tuple(features)
    for name in names or [None]:
        check_choice("Each feature", name, offered)
    X = np.array([[float(row[name]) for name in names] for row in rows])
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
