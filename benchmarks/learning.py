"""Trains the network of `ruleward.checks.meaning.network`.

A commit is labelled and its differences are not, so a commit scores a soft maximum of its differences.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

UNITS = 32  # beside the first sum
TURNS = np.resize(np.float32([0.4, -0.4]), UNITS)  # what each counts for
EPOCHS = 10
BATCH = 128  # commits
RATE = 0.02
DECAY = 0.06
DAMPING = 0.002  # keeps the steps of a rare sign small
DROPPED = 0.25  # the share of signs, and of units, that each step does without
SHARPNESS = 4  # of the soft maximum


class Trained(NamedTuple):
    signs: np.ndarray
    meanings: np.ndarray
    bias: np.ndarray


def train(signs: sparse.csr_array, meanings: np.ndarray, sizes: np.ndarray, labels: np.ndarray) -> Trained:
    """By RMSProp with weight decay. A row is a difference, and `sizes` says how many each commit has."""
    random = np.random.default_rng(0)
    weights = Trained(
        np.zeros((signs.shape[1], 1 + UNITS), np.float32),
        random.standard_normal((meanings.shape[1], 1 + UNITS), np.float32) * 0.05,
        np.zeros(1 + UNITS, np.float32),
    )
    squares = [np.zeros_like(part) for part in weights]
    rows_of = np.split(np.arange(sizes.sum()), np.cumsum(sizes)[:-1])
    order = np.concatenate([random.permutation(len(sizes)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        rows = np.concatenate([rows_of[commit] for commit in batch])
        slopes = _slopes(weights, signs[rows], meanings[rows], sizes[batch], labels[batch], random)
        rate = RATE * min(1, step / 30) * (1 - step / len(batches))
        for part, slope, square in zip(weights, slopes, squares, strict=True):
            square += (slope * slope - square) * max(0.001, 1 / step)
            part *= 1 - rate * DECAY
            part -= rate * slope / (np.sqrt(square) + DAMPING)
    return Trained(*(part * np.r_[1, abs(TURNS)] for part in weights))


def _slopes(
    weights: Trained,
    signs: sparse.csr_array,
    meanings: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    random: np.random.Generator,
) -> Trained:
    """Of the logistic loss of some commits."""

    def kept(*shape: int) -> np.ndarray:
        return (random.random(shape, np.float32) > DROPPED) / np.float32(1 - DROPPED)

    starts, commit = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    signs.data *= kept(signs.nnz)
    sums = signs @ weights.signs + meanings @ weights.meanings + weights.bias
    counts = np.c_[
        np.ones(len(sums), np.float32), (sums[:, 1:] > 0) * TURNS * kept(len(sizes), UNITS)[commit]
    ]
    scores = (sums * counts).sum(1)
    best = np.maximum.reduceat(scores, starts)
    shares = np.exp(SHARPNESS * (scores - best[commit]))
    totals = np.add.reduceat(shares, starts)
    errors = expit(best + np.log(totals) / SHARPNESS) - labels
    slopes = counts * ((errors / totals)[commit] * shares / len(sizes))[:, None]
    return Trained(signs.T @ slopes, meanings.T @ slopes, slopes.sum(0))
