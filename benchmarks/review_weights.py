"""Fits the weights by which `ruleward review` tells a business decision from machinery, and writes them.

Needs the `fit` extra. CLONES holds a clone of each labelled repository, as owner/name.

A word's weights are its own plus some for its meaning, which lets a rare word follow its neighbours in the
embedding. The held-out commits are not read.
"""

import argparse
import pickle
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import commits
import embedding
import learning
import numpy as np
from commits import Commit
from scipy import sparse

from ruleward.checks.meaning import network
from ruleward.checks.meaning.compare import candidates
from ruleward.checks.meaning.layers import layer_of
from ruleward.checks.meaning.network import ALWAYS, WEIGHTS, Network
from ruleward.checks.meaning.score import Candidate, score
from ruleward.checks.meaning.signs import Signs
from ruleward.pipeline.code import is_handwritten
from ruleward.readers.tests.conventions import is_test_file
from ruleward.repo.paths import is_vendored

TARGET = Path(network.__file__).with_name("weights.py")
FOLDS = 5
FLAGGED = 0.19  # the share of other commits that the threshold lets through, in cross-validation
CLOSE = {True: 0.7, False: 0.35}  # what a close call counts as, by whether it went to "decision"
MOST_CANDIDATES = 60  # of one commit
LEAST_REPOSITORIES = 8  # that a sign must be seen in, so that no product's own names and habits are kept
SHAPE, WORD, MEANING = 0.4, 0.5, 1.5  # how freely the weights of each may grow

Sample = tuple[Commit, list[Candidate]]


def sample(clones: Path, commit: Commit) -> Sample:
    def is_read(path: str) -> bool:
        is_test = is_test_file(path) and layer_of(path) != "fixture"
        return is_handwritten(path) and not is_test and not is_vendored(path)

    sides = ({path: side[path] for path in side if is_read(path)} for side in commits.sides(clones, commit))
    found = (candidate for unit in candidates(*sides)[0] for candidate in unit)
    return commit, sorted(found, key=lambda candidate: candidate.is_hint)


def common(samples: list[Sample], names: Callable[[Signs], Iterable[str]]) -> list[str]:
    seen: dict[str, set[str]] = {}
    for commit, found in samples:
        seen.setdefault(commit.repository, set()).update(*(names(one.signs) for one in found))
    counts = Counter(name for held in seen.values() for name in held)
    return sorted(name for name, count in counts.items() if count >= LEAST_REPOSITORIES)


def matrix(rows: Iterable[Mapping[str, float]], names: list[str]) -> sparse.csr_array:
    columns = {name: at for at, name in enumerate(names)}
    values, places, ends = [], [], [0]
    for row in rows:
        known = sorted(row.keys() & columns.keys())
        values += map(row.get, known)
        places += map(columns.get, known)
        ends.append(len(places))
    return sparse.csr_array((np.float32(values), places, ends), shape=(len(ends) - 1, len(names)))


def fit(samples: list[Sample]) -> list[str]:
    """The tables of shapes, of words, and of the words around a difference."""
    samples = [(commit, found[:MOST_CANDIDATES]) for commit, found in samples if found]
    shapes = common(samples, lambda signs: signs.shapes)
    words = common(samples, lambda signs: [*signs.words, *signs.around])
    signs = [one.signs for _, found in samples for one in found]
    by_shape = matrix((dict.fromkeys(one.shapes, SHAPE) for one in signs), shapes)
    by_word, by_around = (matrix((getattr(one, at) for one in signs), words) for at in ("words", "around"))
    meanings = MEANING * embedding.meanings(words)
    trained = learning.train(
        sparse.hstack([by_shape, WORD * by_word, WORD * by_around, WORD * (by_word + by_around)], "csr"),
        np.hstack([by_word @ meanings, by_around @ meanings]),
        np.array([len(found) for _, found in samples]),
        np.float32([CLOSE[c.label == "decision"] if c.close else c.label == "decision" for c, _ in samples]),
    )
    of_shapes, of_words = np.split(trained.signs, [len(shapes)])
    *placed, anywhere = np.split(of_words, 3)
    meant = np.split(trained.meanings, 2)
    return [
        table([ALWAYS, *shapes], np.vstack([trained.bias, SHAPE * of_shapes])),
        *(table(words, WORD * (placed[at] + anywhere) + meanings @ meant[at]) for at in range(2)),
    ]


def table(names: list[str], weights: np.ndarray) -> str:
    characters, steps = np.array(list(WEIGHTS)), np.array(list(WEIGHTS.values()))
    rows = characters[np.searchsorted((steps[:-1] + steps[1:]) / 2, weights)]
    return "".join(f"{''.join(row)} {name}\n" for row, name in zip(rows, names, strict=True))


def cross_validated(samples: list[Sample]) -> list[tuple[Commit, float]]:
    """What each commit of the random draw scores by weights that are fitted to other repositories."""
    repositories = sorted({commit.repository for commit, _ in samples})
    scores = []
    for fold in range(FOLDS):
        left_out = set(repositories[fold::FOLDS])
        fitted = Network(*fit([one for one in samples if one[0].repository not in left_out]), threshold=0)
        scores += [
            (commit, max((score(one, fitted) for one in found), default=-np.inf))
            for commit, found in samples
            if commit.repository in left_out and commit.set == "tuning"
        ]
    return scores


def written(tables: list[str], threshold: float) -> str:
    named = zip(("SHAPES", "WORDS", "AROUND"), tables, strict=True)
    return (
        '"""The weights of `network`. Generated by benchmarks/review_weights.py."""\n\n'
        f"THRESHOLD = {threshold:.3f}\n" + "".join(f'\n{name} = """\\\n{text}"""\n' for name, text in named)
    )


def read_samples(clones: Path, keep: Path | None) -> list[Sample]:
    if keep and keep.exists():
        return pickle.loads(keep.read_bytes())
    with ProcessPoolExecutor() as pool:
        samples = list(pool.map(partial(sample, clones), commits.labelled("tuning", "extra"), chunksize=20))
    if keep:
        keep.write_bytes(pickle.dumps(samples))
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument(
        "--keep", type=Path, help="a file for the commits' signs, which is used if it is there"
    )
    args = parser.parse_args()
    samples = read_samples(args.clones, args.keep)
    scores = cross_validated(samples)
    others = sorted((scored for commit, scored in scores if commit.label != "decision"), reverse=True)
    threshold = others[int(FLAGGED * len(others))]
    print(commits.HEAD, commits.rates("Cross-validated", [(c, s > threshold) for c, s in scores]), sep="\n")
    TARGET.write_text(written(fit(samples), threshold))
    return 0


if __name__ == "__main__":
    sys.exit(main())
