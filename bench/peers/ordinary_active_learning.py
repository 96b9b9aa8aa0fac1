"""TASK SEEDS POOL TEST: TF-IDF, a class-weighted linear SVM, 20 random labels, then the 10 smallest margins at a time.

Prints the mean micro-F1 by number of labels. A multi-label document gets at least its best label, as in Assay.
"""

import gzip
import json
import sys

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

task, seeds, *paths = sys.argv[1:]
pool, test = ([json.loads(line) for line in gzip.open(path, "rt", encoding="utf-8")] for path in paths)
vectoriser, binariser = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2), MultiLabelBinarizer()
x, y = vectoriser.fit_transform(row["text"] for row in pool), binariser.fit_transform(row["labels"] for row in pool)
x_test, y_test = vectoriser.transform(row["text"] for row in test), binariser.transform(row["labels"] for row in test)

scores = {70: [], 400: []}
for seed in range(int(seeds)):
    asked = list(np.random.default_rng(seed).permutation(len(pool))[:20])
    while len(asked) <= max(scores):
        seen = np.flatnonzero(y[asked].any(axis=0))
        models = [LinearSVC(class_weight="balanced", random_state=seed).fit(x[asked], y[asked, label]) for label in seen]
        weights, biases = np.vstack([model.coef_ for model in models]).T, np.hstack([model.intercept_ for model in models])
        if len(asked) in scores:
            margins = x_test @ weights + biases
            prediction = np.zeros_like(y_test)
            prediction[:, seen] = (margins == margins.max(axis=1, keepdims=True)) | ((margins > 0) & (task == "multi"))
            scores[len(asked)].append(f1_score(y_test, prediction, average="micro"))
        margins = np.sort(x @ weights + biases, axis=1)
        sureness = margins[:, -1] - margins[:, -2] if task == "single" else np.abs(margins).min(axis=1)
        sureness[asked] = np.inf
        asked.extend(np.argsort(sureness)[:10])
print(json.dumps({labels: np.mean(each) for labels, each in scores.items()}))
