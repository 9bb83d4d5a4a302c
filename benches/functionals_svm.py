"""Trains a linear SVM on the ComParE functionals of crema-d's training speakers, and scores its test speakers.

Usage: python benches/functionals_svm.py CREMA_D_FOLDER
"""

import csv
import sys
from pathlib import Path

import numpy as np
import soundfile
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import voxcue

# Chosen by three-fold cross-validation over the training speakers.
COMPLEXITY = 1e-5
# liblinear penalises the intercept like a weight. A large constant column makes that negligible.
INTERCEPT_SCALING = 30


def main(folder: Path) -> None:
    with (folder / "clips.csv").open(encoding="utf-8") as file:
        clips = list(csv.DictReader(file))
    recordings = (soundfile.read(folder / clip["path"], dtype="int16") for clip in clips)
    rows = np.vstack([voxcue.features(samples, rate, "compare-functionals") for samples, rate in recordings])
    angry = np.array([clip["label"] == "angry" for clip in clips])
    test = np.array([clip["split"] == "test" for clip in clips])

    svm = LinearSVC(C=COMPLEXITY, class_weight="balanced", intercept_scaling=INTERCEPT_SCALING, random_state=0)
    margins = make_pipeline(StandardScaler(), svm).fit(rows[~test], angry[~test]).decision_function(rows[test])
    uar, auc = balanced_accuracy_score(angry[test], margins > 0), roc_auc_score(angry[test], margins)
    print(f"angry against the rest on {test.sum()} test clips: UAR {uar:.1%}, AUC {auc:.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
