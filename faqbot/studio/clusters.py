"""Agglomerative clustering of missed questions, so that the author handles each subject once."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from faqbot.bot import Bot

# Chosen on four dev sets: lower makes larger groups, but mixes subjects.
SIMILARITY = 0.4


def group_by_meaning(
    bot: Bot, questions: Sequence[str], similarity: float = SIMILARITY
) -> list[list[str]]:
    """The distinct questions in groups, the most often asked first.

    Two groups join while their questions are on average `similarity` alike. Each group starts with
    its most typical question.
    """
    times = Counter(questions)
    texts, weights = list(times), np.array(list(times.values()))
    if len(texts) < 2:
        return [texts] if texts else []
    vectors = bot.vectors(texts)
    alike = vectors @ vectors.T
    tree = linkage(squareform(np.maximum(1 - alike, 0), checks=False), "average")
    members = defaultdict(list)
    for row, label in enumerate(fcluster(tree, 1 - similarity, "distance")):
        members[label].append(row)
    groups = []
    for rows in sorted(members.values(), key=lambda rows: -weights[rows].sum()):
        typical = alike[np.ix_(rows, rows)] @ weights[rows]
        groups.append([texts[rows[n]] for n in np.argsort(-typical.round(4), kind="stable")])
    return groups
