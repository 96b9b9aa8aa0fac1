"""scikit-learn from raw text: learners.py DATA PLAN. The plan lists fits, each with its training and test rows."""
import gzip
import json
import sys
import time

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

peers = {
    "logistic L2": lambda: LogisticRegression(C=1),
    "logistic L1": lambda: LogisticRegression(C=1, l1_ratio=1, solver="saga", random_state=1),
    "logistic elastic net": lambda: LogisticRegression(C=1, l1_ratio=0.5, solver="saga", random_state=1),
    "naive Bayes": lambda: MultinomialNB(alpha=0.1, fit_prior=False),
    "linear SVM": lambda: LinearSVC(C=0.1, random_state=1),
    "random forest": lambda: RandomForestClassifier(400, min_samples_leaf=4, n_jobs=-1, random_state=1),
    "linear SVM with hinge loss": lambda: SVC(kernel="linear"),
    "polynomial SVM": lambda: SVC(kernel="poly", degree=2),
    "RBF SVM": lambda: SVC(kernel="rbf"),
    "sigmoid SVM": lambda: SVC(kernel="sigmoid"),
}

with gzip.open(sys.argv[1], "rt") as lines:
    rows = [json.loads(line) for line in lines]
with open(sys.argv[2]) as file:
    plan = json.load(file)


def select_rows(positions):
    return [rows[index]["text"] for index in positions], [rows[index]["labels"][0] for index in positions]


results = []
for fit in plan:
    model = make_pipeline(TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2), peers[fit["name"]]())
    texts, labels = select_rows(fit["train"])
    start = time.perf_counter()
    model.fit(texts, labels)
    seconds = time.perf_counter() - start
    results.append({"seconds": seconds, "accuracy": model.score(*select_rows(fit["test"])) if fit["test"] else None})
print(json.dumps(results))
