"""Reference margins on a small random matrix, for test/ml/learners/learners.test.ts."""
import json

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

random = np.random.default_rng(1)
y = random.choice(3, 48, p=[0.5, 0.3, 0.2])
x = random.random((48, 9)) * (random.random((48, 9)) < np.where(np.arange(9) % 3 == y[:, None], 0.8, 0.25))
x = np.round(x / np.maximum(1e-9, np.linalg.norm(x, axis=1, keepdims=True)), 3)
several = x[:, :3] + 0.3 * random.random((48, 3)) > 0.4
train, test, y, several = x[:40], x[40:], y[:40], several[:40]
cases = []


def add_case(learner, parameters, margins, multi=False, centre=True):
    if centre and not multi:
        margins = margins - margins.mean(axis=1, keepdims=True)
    cases.append(dict(learner=learner, parameters=parameters, multi=multi, margins=margins.round(3).ravel().tolist()))


for ratio, balanced in [(0, False), (0, True), (0.5, False), (1, False)]:
    model = LogisticRegression(
        C=3, l1_ratio=ratio, class_weight="balanced" if balanced else None, solver="saga" if ratio else "lbfgs", tol=1e-9, max_iter=10**5
    )
    parameters = dict(c=3, l1Ratio=ratio, balanced=balanced)
    add_case("logistic", parameters, model.fit(train, y).decision_function(test))
    add_case("logistic", parameters, OneVsRestClassifier(model).fit(train, several).decision_function(test), multi=True)

counts = np.bincount(y) + 1
bayes = MultinomialNB(alpha=0.1, class_prior=counts / counts.sum()).fit(train, y)
add_case("naive-bayes", dict(alpha=0.1), bayes.predict_joint_log_proba(test))

for loss in ["squared-hinge", "hinge"]:
    model = LinearSVC(C=0.3, loss=loss.replace("-", "_"), tol=1e-9, max_iter=10**6, random_state=1)
    add_case("svm", dict(c=0.3, loss=loss, balanced=False), model.fit(train, y).decision_function(test))

# SVC leaves its bias unpenalised, so the kernels are checked against the same dual problem solved by SciPy.
for kernel in ["polynomial", "rbf", "sigmoid"]:
    gamma = 0.5 / (train**2).sum(axis=1).mean()
    own, other = (
        1 + pairwise_kernels(rows, train, metric=kernel, filter_params=True, gamma=gamma, degree=2, coef0=0.2)
        for rows in (train, test)
    )
    margins = []
    for label in range(3):
        signs = np.where(y == label, 1.0, -1.0)
        q = own * np.outer(signs, signs)
        dual = minimize(lambda a: (a @ q @ a / 2 - a.sum(), q @ a - 1), np.zeros(40), jac=True, bounds=[(0, 1)] * 40, tol=1e-14)
        margins.append(other @ (dual.x * signs))
    add_case("svm", dict(kernel=kernel, c=1, gamma=0.5, coef0=0.2, balanced=False), np.array(margins).T, centre=False)

labels = dict(single=y[:, None].tolist(), multi=[np.flatnonzero(row).tolist() for row in several])
print(json.dumps(dict(train=train.tolist(), test=test.tolist(), labels=labels, cases=cases)))
