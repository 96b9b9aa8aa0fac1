"""Seeded inputs with the reference packages' results. `node bench/evaluation/evaluation-fixtures.ts` stores them for the tests."""

import itertools
import json
import math
import warnings

import krippendorff
import numpy as np
from scipy import stats
from sklearn import metrics as m
from sklearn.calibration import calibration_curve
from statsmodels.stats import inter_rater
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

warnings.simplefilter("ignore")
random = np.random.default_rng(7)


def compute_binary_metrics(gold, suggested, score):
    ranked = 0 < gold.sum() < len(gold)
    return {
        "precision": m.precision_score(gold, suggested, zero_division=np.nan),
        "recall": m.recall_score(gold, suggested, zero_division=np.nan),
        "specificity": m.recall_score(gold, suggested, pos_label=0, zero_division=np.nan),
        "f1": m.f1_score(gold, suggested, zero_division=np.nan),
        "f2": m.fbeta_score(gold, suggested, beta=2, zero_division=np.nan),
        "accuracy": m.accuracy_score(gold, suggested),
        "mcc": m.matthews_corrcoef(gold, suggested) if ranked and 0 < suggested.sum() < len(gold) else np.nan,
        "auroc": m.roc_auc_score(gold, score) if ranked else np.nan,
        "averagePrecision": m.average_precision_score(gold, score) if gold.any() else np.nan,
        "brier": m.brier_score_loss(gold, score, labels=[0, 1]),
        "crossEntropy": m.log_loss(gold, score, labels=[0, 1]),
    }


def compute_averaged_metrics(gold, suggested, score, labels, average):
    support = gold.sum(0)
    used = np.flatnonzero(support + suggested.sum(0))
    ranked = (support > 0) & (support < len(gold))
    options = {"labels": used, "average": average, "zero_division": 0}
    weights = support[used] if average == "weighted" else None
    # scikit-learn has no average of these five.
    others = ["specificity", "accuracy", "mcc", "brier", "crossEntropy"]
    return {
        **{name: np.average(np.nan_to_num([labels[index][name] for index in used]), weights=weights) for name in others},
        "precision": m.precision_score(gold, suggested, **options),
        "recall": m.recall_score(gold, suggested, **options),
        "f1": m.f1_score(gold, suggested, **options),
        "f2": m.fbeta_score(gold, suggested, beta=2, **options),
        "auroc": m.roc_auc_score(gold[:, ranked], score[:, ranked], average=average),
        "averagePrecision": m.average_precision_score(gold[:, support > 0], score[:, support > 0], average=average),
    }


def compute_precision_at_k(gold, score, depth):
    """Discounted gain averages over ties, and its step from one depth to the next is the gain at that rank."""
    gains = [0] + [m.dcg_score(gold, score, k=k) for k in range(1, depth + 1)]
    return np.mean(np.diff(gains) * np.log2(np.arange(2, depth + 2)))


def compute_overall_metrics(single, gold, suggested, score):
    count = gold.shape[1]
    if single:
        truth, classes = gold.argmax(1), list(range(count))
        return {
            "accuracy": m.accuracy_score(truth, suggested.argmax(1)),
            "mcc": m.matthews_corrcoef(truth, suggested.argmax(1)),
            "brier": m.brier_score_loss(truth, score, labels=classes),
            "crossEntropy": m.log_loss(truth, score, labels=classes),
        }
    return {
        "accuracy": m.accuracy_score(gold, suggested),
        **{f"precisionAt{k}": compute_precision_at_k(gold, score, k) for k in (1, 3, 5, 8) if k < count},
        "hammingLoss": m.hamming_loss(gold, suggested),
        "oneError": 1 - compute_precision_at_k(gold, score, 1),
        "rankingLoss": m.label_ranking_loss(gold, score),
        "coverage": m.coverage_error(gold, score),
    }


def compute_metrics(single, gold, suggested, score):
    labels = [compute_binary_metrics(*columns) for columns in zip(gold.T, suggested.T, score.T)]
    return {
        "overall": compute_overall_metrics(single, gold, suggested, score),
        "labels": labels,
        "micro": compute_binary_metrics(gold.ravel(), suggested.ravel(), score.ravel()),
        **{average: compute_averaged_metrics(gold, suggested, score, labels, average) for average in ("macro", "weighted")},
    }


def build_metric_case(name, single, gold, suggested, score):
    weights = np.bincount(random.integers(len(gold), size=len(gold)), minlength=len(gold))
    false_rate, true_rate, _ = m.roc_curve(gold[:, 0], score[:, 0], drop_intermediate=False)
    precision, recall, _ = m.precision_recall_curve(gold[:, 0], score[:, 0])
    observed, probability = calibration_curve(gold[:, 0], score[:, 0], n_bins=10)
    return {
        "name": name,
        "single": single,
        "gold": [np.flatnonzero(row) for row in gold],
        "suggested": [np.flatnonzero(row) for row in suggested],
        "scores": [{int(index): row[index] for index in np.flatnonzero(row)} for row in score],
        "whole": compute_metrics(single, gold, suggested, score),
        "weights": weights,
        "resampled": compute_metrics(single, *(np.repeat(array, weights, 0) for array in (gold, suggested, score))),
        "confusion": m.confusion_matrix(gold.argmax(1), suggested.argmax(1), labels=range(gold.shape[1])) if single else None,
        "roc": np.c_[false_rate, true_rate],
        "precisionRecall": np.c_[recall, precision][::-1],
        "calibration": np.c_[probability, observed],
    }


def build_single_label_case(name, documents, in_gold, suggestible, parts):
    """Scores are multiples of 1 / parts, so the fewer the parts, the more they tie."""
    eye = np.eye(len(in_gold), dtype=int)
    gold = eye[random.choice(len(eye), documents, p=np.divide(in_gold, sum(in_gold)))]
    score = np.array([random.multinomial(parts, random.dirichlet(0.6 + row)) / parts for row in gold])
    return build_metric_case(name, True, gold, eye[((score + 0.01) * suggestible).argmax(1)], score)


def build_multi_label_case(name, documents, rates, parts, scored):
    gold = (random.random((documents, len(rates))) < rates).astype(int)
    score = np.round(random.beta(1 + 2 * gold, 3 - gold) * parts) / parts
    score *= random.random(gold.shape) < np.maximum(scored, 0.8 * gold)
    return build_metric_case(name, False, gold, (score >= 0.5).astype(int), score)


def compute_masi_distance(a, b):
    if a == b:
        return 1
    return len(a & b) / len(a | b) * (2 / 3 if a <= b or b <= a else 1 / 3)


def compute_coefficients(documents):
    """`documents` holds a set or None for each annotator. Only alpha takes missing answers."""
    documents = [row for row in documents if sum(draw_answer is not None for draw_answer in row) > 1]
    kinds = sorted({draw_answer for row in documents for draw_answer in row if draw_answer is not None}, key=sorted)
    distance = np.array([[1 - compute_masi_distance(a, b) for b in kinds] for a in kinds])
    table = np.array([[np.nan if draw_answer is None else kinds.index(draw_answer) for draw_answer in row] for row in documents])
    result = {
        "documents": len(documents),
        "krippendorffAlpha": krippendorff.alpha(
            table.T, value_domain=np.arange(len(kinds)), level_of_measurement=lambda v1, v2, i1, i2, **_: distance[i1, i2]
        ),
    }
    if np.isnan(table).any():
        return result
    if max(map(len, kinds)) < 2:
        result["fleissKappa"] = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table)[0])
    if table.shape[1] == 2:
        counts = m.confusion_matrix(*table.T, labels=range(len(kinds)))
        result["cohenKappa"] = inter_rater.cohens_kappa(counts, weights=distance).kappa
        result["percentAgreement"] = m.accuracy_score(*table.T)
    return result


def build_agreement_case(name, count, annotators, missing, draw):
    def draw_answer(truth):
        return None if random.random() < missing else truth if random.random() < 0.7 else draw()

    documents = [[draw_answer(truth) for _ in range(annotators)] for truth in (draw() for _ in range(count))]
    labels = sorted({label for row in documents for answer_labels in row for label in answer_labels or ()})
    return {
        "name": name,
        "documents": [[answer_labels if answer_labels is None else sorted(answer_labels) for answer_labels in row] for row in documents],
        "overall": compute_coefficients(documents),
        "pairs": [compute_coefficients([(row[a], row[b]) for row in documents]) for a, b in itertools.combinations(range(annotators), 2)],
        "labels": {
            label: compute_coefficients([[answer_labels if answer_labels is None else answer_labels & {label} for answer_labels in row] for row in documents])
            for label in labels
        },
    }


def build_recall_case(total, screened, decay, recall):
    """The p value as the paper defines it, over every run of latest decisions."""
    included = random.random(screened) < 0.6 * np.exp(-np.arange(screened) / decay)
    before = np.cumsum(included) - included
    marked = np.floor(included.sum() / recall - before + 1)
    start = np.arange(screened)
    p = stats.hypergeom.cdf(included.sum() - before, total - start, marked, screened - start).min()
    return {"total": total, "screened": screened, "at": np.flatnonzero(included), "recall": recall, "p": p}


def build_split_case(splits):
    scores = random.normal(0.01, 0.01, splits)
    error = math.sqrt(scores.var(ddof=1) * (1 / splits + 1 / 9))
    low, high = stats.t.interval(0.95, splits - 1, scores.mean(), error)
    return {"scores": scores, "low": low, "high": high, "p": 2 * stats.t.sf(abs(scores.mean()) / error, splits - 1)}


def draw_one_label():
    return frozenset(random.choice(["a", "b", "c", ""], 1, p=[0.5, 0.25, 0.15, 0.1])) - {""}


def draw_label_set():
    return frozenset(label for label in "abcde" if random.random() < 0.35)


ps = [0.04, 0.001, 0.04, 0.3, 0.012, 0.9]
fixtures = {
    "metrics": [
        build_single_label_case("two labels", 60, [1, 3], [1, 1], 1024),
        build_single_label_case("four labels with many ties", 60, [4, 3, 2, 1], [1, 1, 1, 1], 4),
        build_single_label_case("labels never in gold, never suggested, or neither", 50, [3, 2, 0, 2, 0], [1, 1, 1, 0, 0], 16),
        build_single_label_case("scores of 0 and 1 alone", 30, [1, 1, 1], [1, 1, 1], 1),
        build_multi_label_case("several labels, with empty and full answers", 60, [0.5, 0.5, 0.4, 0.5], 1024, 1),
        build_multi_label_case("several labels with ties, one in all gold and one in none", 40, [0.4, 1, 0, 0.2, 0.1, 0.3], 4, 1),
        build_multi_label_case("a sparse code set", 40, 0.5 / np.arange(1, 31), 16, 0.05),
    ],
    "agreement": [
        build_agreement_case("two people", 60, 2, 0, draw_one_label),
        build_agreement_case("four people", 50, 4, 0, draw_one_label),
        build_agreement_case("four people with missing answers", 80, 4, 0.35, draw_one_label),
        build_agreement_case("two people's sets", 50, 2, 0, draw_label_set),
        build_agreement_case("three people's sets with missing answers", 70, 3, 0.25, draw_label_set),
    ],
    "recall": [
        build_recall_case(*case)
        for case in [(2000, 1500, 150, 0.95), (2000, 600, 150, 0.9), (500, 200, 400, 0.95), (9000, 5000, 300, 0.99), (300, 280, 9, 0.8)]
    ],
    "splits": [build_split_case(splits) for splits in (4, 5, 10, 25)],
    "holm": {"ps": ps, "adjusted": multipletests(ps, method="holm")[1]},
    "wilson": [[hits, 40, *proportion_confint(hits, 40, method="wilson")] for hits in (0, 7, 40)],
}
print(json.dumps(fixtures, default=lambda value: value.tolist()).replace("NaN", "null"))
