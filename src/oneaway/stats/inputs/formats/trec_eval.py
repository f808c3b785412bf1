"""What `trec_eval -q` prints: a measure, a query and a value on each line."""

import re

from oneaway.stats.errors import StatsError
from oneaway.stats.inputs.formats.file import File, Log

_MEASURES = r"num_ret|num_q|map|ndcg\w*|P_\d+|recip_rank|recall_\d+|Rprec|bpref|runid"


def handles(file: File) -> bool:
    return bool(
        re.match(rf"\s*({_MEASURES})[ \t]+\S+[ \t]+\S+\s*\n", file.text) and re.search(r"\sall\s", file.text)
    )


def read(file: File) -> Log:
    lines = [line.split() for line in file.text.splitlines() if line.strip()]
    scores = [
        {"metric": measure, "item": query, "score": float(value), "lower": False}
        for measure, query, value in lines
        if query != "all" and measure != "relstring"
    ]
    if not scores:
        raise StatsError("it has only the means over all queries; run trec_eval with -q")
    return Log("trec_eval", scores, file.path.stem)
