"""Times the reference Python packages on the same metrics. Prints seconds, without start-up or reading."""

import json
import sys
import time

import krippendorff
import numpy as np
from sklearn import metrics as m

data = json.load(open(sys.argv[1]))
gold, scores, answers = np.array(data["gold"]), np.array(data["scores"]), np.array(data["answers"])
labels = list(range(scores.shape[1]))
random = np.random.default_rng(1)

start = time.perf_counter()
for _ in range(data["samples"]):
    drawn = random.integers(len(gold), size=len(gold))
    truth, score = gold[drawn], scores[drawn]
    suggested = score.argmax(1)
    m.precision_recall_fscore_support(truth, suggested, labels=labels)
    m.matthews_corrcoef(truth, suggested)
    m.roc_auc_score(truth, score, multi_class="ovr", average=None)
    m.average_precision_score(truth, score, average=None)
    m.brier_score_loss(truth, score)
    m.log_loss(truth, score)
bootstrap = time.perf_counter() - start

start = time.perf_counter()
for annotators in ([0, 1, 2], [0, 1], [0, 2], [1, 2]):
    krippendorff.alpha(answers.T[annotators], level_of_measurement="nominal")
for label in labels:
    krippendorff.alpha((answers.T == label).astype(int), level_of_measurement="nominal")
print(json.dumps({"bootstrap": bootstrap, "agreement": time.perf_counter() - start}))
