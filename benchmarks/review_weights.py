"""Fits the weights by which `ruleward review` tells a business decision from machinery, and writes them.

Needs the `fit` extra. CLONES holds a clone of each labelled repository, as owner/name.

A commit is labelled and its differences are not, so this is a logistic regression in which a commit scores a
soft maximum of its differences. A word's weight is its own plus one for its meaning, which lets a rare word
follow its neighbours in the embedding. Around a difference it has that weight plus another.
The held-out commits are not read.
"""

import argparse
import pickle
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import commits
import numpy as np
import onnxruntime
from commits import Commit
from huggingface_hub import hf_hub_download
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from tokenizers import Tokenizer

from ruleward.checks.meaning import score as scoring
from ruleward.checks.meaning.compare import candidates
from ruleward.checks.meaning.layers import layer_of
from ruleward.checks.meaning.score import Candidate, Weights, score
from ruleward.checks.meaning.signs import Signs
from ruleward.pipeline.code import is_handwritten
from ruleward.readers.tests.conventions import is_test_file
from ruleward.repo.paths import is_vendored

TARGET = Path(scoring.__file__).with_name("weights.py")
EMBEDDING = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 128
FOLDS = 5
FLAGGED = 0.19  # the share of other commits that the threshold lets through, in cross-validation
# On the squares of the weights: of shapes; of words and of meanings; and of what those two add around a difference.
PENALTIES = 30, 8, 4, 15, 8
SHARPNESS = 4  # of the soft maximum
CLOSE = {True: 0.7, False: 0.35}  # what a close call counts as, by whether it went to "decision"
MOST_CANDIDATES = 60  # of one commit
# In how many repositories a sign must be seen, so that no product's own names and habits are kept.
LEAST_FOR_SHAPE, LEAST_FOR_WORD = 5, 3
STEP = 0.02
LEAST_WORD = 0.08

Sample = tuple[Commit, list[Candidate]]


def sample(clones: Path, commit: Commit) -> Sample:
    def is_read(path: str) -> bool:
        is_test = is_test_file(path) and layer_of(path) != "fixture"
        return is_handwritten(path) and not is_test and not is_vendored(path)

    sides = ({path: side[path] for path in side if is_read(path)} for side in commits.sides(clones, commit))
    found = (candidate for unit in candidates(*sides)[0] for candidate in unit)
    return commit, sorted(found, key=lambda candidate: candidate.is_hint)


def meanings(words: list[str]) -> dict[str, np.ndarray]:
    tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDING, "tokenizer.json"))
    tokenizer.enable_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(EMBEDDING, "onnx/model.onnx"))
    batches = []
    for start in range(0, len(words), 256):
        encoded = tokenizer.encode_batch(words[start : start + 256])
        ids, mask = np.array([one.ids for one in encoded]), np.array([one.attention_mask for one in encoded])
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        batches.append((states * mask[..., None]).sum(1))
    vectors = np.concatenate(batches)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    return dict(zip(words, vectors @ axes, strict=True))


def common(samples: list[Sample], names: Callable[[Signs], Iterable[str]], least: int) -> list[str]:
    seen: dict[str, set[str]] = {}
    for commit, found in samples:
        seen.setdefault(commit.repository, set()).update(*(names(one.signs) for one in found))
    counts = Counter(name for held in seen.values() for name in held)
    return sorted(name for name, count in counts.items() if count >= least)


def common_words(samples: list[Sample]) -> list[str]:
    return common(samples, lambda signs: [*signs.words, *signs.around], LEAST_FOR_WORD)


def matrix(rows: list[dict[str, float]], names: list[str]) -> sparse.csr_array:
    columns = {name: at for at, name in enumerate(names)}
    cells = [(row[name], at, columns[name]) for at, row in enumerate(rows) for name in row if name in columns]
    values, *places = zip(*cells, strict=True)
    return sparse.csr_array((values, places), shape=(len(rows), len(names)))


def fit(samples: list[Sample], vectors: dict[str, np.ndarray]) -> Weights:
    """Its threshold is where a commit is as likely a decision as not."""
    samples = [(commit, found[:MOST_CANDIDATES]) for commit, found in samples if found]
    shapes, words = common(samples, lambda signs: signs.shapes, LEAST_FOR_SHAPE), common_words(samples)
    signs = [one.signs for _, found in samples for one in found]
    by_shape = matrix([dict.fromkeys(one.shapes, 1.0) for one in signs], shapes)
    by_word, by_around = (matrix([getattr(one, at) for one in signs], words) for at in ("words", "around"))
    by_meaning = np.array([vectors[word] for word in words])
    sizes = np.array([len(found) for _, found in samples])
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    labels = np.array(
        [CLOSE[c.label == "decision"] if c.close else c.label == "decision" for c, _ in samples]
    )
    lengths = [len(shapes), *[len(words), DIMENSIONS] * 2]
    scale = np.repeat(np.array(PENALTIES) ** -0.5, lengths)

    def unpacked(point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        of_shapes, own, meant, own_around, meant_around = np.split(point[1:] * scale, np.cumsum(lengths[:-1]))
        of_words = own + by_meaning @ meant
        return of_shapes, of_words, of_words + own_around + by_meaning @ meant_around

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        of_shapes, of_words, of_around = unpacked(point)
        scores = point[0] + by_shape @ of_shapes + by_word @ of_words + by_around @ of_around
        best = np.maximum.reduceat(scores, starts)
        shares = np.exp(SHARPNESS * (scores - best[owner]))
        totals = np.add.reduceat(shares, starts)
        odds = best + np.log(totals) / SHARPNESS
        errors = (expit(odds) - labels)[owner] * shares / totals[owner]
        around = errors @ by_around
        anywhere = errors @ by_word + around
        slope = np.r_[errors @ by_shape, anywhere, anywhere @ by_meaning, around, around @ by_meaning]
        cost = (np.logaddexp(0, odds) - labels * odds).sum() + point[1:] @ point[1:] / 2
        return cost, np.r_[errors.sum(), slope * scale + point[1:]]

    point = minimize(loss, np.zeros(1 + len(scale)), jac=True, method="L-BFGS-B", tol=1e-7).x
    of_shapes, *of_words = unpacked(point)
    own, around = (rounded(words, weights, LEAST_WORD) for weights in of_words)
    return Weights(rounded(shapes, of_shapes, STEP), own, around, -point[0])


def rounded(names: list[str], weights: np.ndarray, least: float) -> dict[str, float]:
    pairs = zip(names, weights, strict=True)
    return {name: round(weight / STEP) * STEP for name, weight in pairs if abs(weight) >= least}


def cross_validated(samples: list[Sample], vectors: dict[str, np.ndarray]) -> list[tuple[Commit, float]]:
    """By how much each commit of the random draw passes the threshold of weights fitted to other repositories."""
    repositories = sorted({commit.repository for commit, _ in samples})
    margins = []
    for fold in range(FOLDS):
        left_out = repositories[fold::FOLDS]
        weights = fit([one for one in samples if one[0].repository not in left_out], vectors)
        margins += [
            (commit, max((score(one, weights) for one in found), default=-np.inf) - weights.threshold)
            for commit, found in samples
            if commit.repository in left_out and commit.set == "tuning"
        ]
    return margins


def written(weights: Weights) -> str:
    def table(named: dict[str, float]) -> str:
        lines: list[str] = []
        for name in sorted(named, key=lambda name: (-named[name], name)):
            head = f"{named[name]:+.2f}: "
            if lines and lines[-1].startswith(head) and len(lines[-1]) + len(name) < 108:
                lines[-1] += f", {name}"
            else:
                lines.append(head + name)
        return '"""\\\n' + "\n".join(lines) + '\n"""'

    return (
        '"""How much each sign speaks for a business decision. Generated by benchmarks/review_weights.py."""\n\n'
        f"THRESHOLD = {weights.threshold:.2f}\n\nSHAPES = {table(weights.shapes)}\n\nWORDS = {table(weights.words)}\n"
        f"\nAROUND = {table(weights.around)}\n"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument(
        "--keep", type=Path, help="a file for the commits' signs, which is used if it is there"
    )
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        samples = pickle.loads(args.keep.read_bytes())
    else:
        with ProcessPoolExecutor() as pool:
            samples = list(
                pool.map(partial(sample, args.clones), commits.labelled("tuning", "extra"), chunksize=20)
            )
        if args.keep:
            args.keep.write_bytes(pickle.dumps(samples))
    vectors = meanings(common_words(samples))
    margins = cross_validated(samples, vectors)
    others = sorted((margin for commit, margin in margins if commit.label != "decision"), reverse=True)
    shift = others[int(FLAGGED * len(others))]
    print(commits.HEAD, commits.rates("Cross-validated", [(c, m > shift) for c, m in margins]), sep="\n")
    weights = fit(samples, vectors)
    TARGET.write_text(written(weights._replace(threshold=weights.threshold + shift)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
