"""One reader for each format. `FORMATS` lists them in the order in which they are asked."""

from collections.abc import Callable
from typing import NamedTuple

from oneaway.stats.inputs.formats import alpaca_eval, bare, inspect_ai, latex, lm_eval, trec_eval
from oneaway.stats.inputs.formats.file import File, Log
from oneaway.stats.inputs.sheets import Sheet


class Format(NamedTuple):
    handles: Callable[[File], object]
    read: Callable[[File], Log | Sheet]  # a harness's log declares its structure; a sheet does not


FORMATS = (
    Format(lambda file: file.suffix in (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), bare.read_workbook),
    Format(lambda file: file.suffix in (".parquet", ".pq"), bare.read_parquet),
    Format(inspect_ai.handles, inspect_ai.read),
    Format(lm_eval.is_samples, lm_eval.read_samples),
    Format(lm_eval.is_results, lm_eval.read_results),
    Format(alpaca_eval.handles, alpaca_eval.read),
    Format(lambda file: file.records is not None, bare.read_json),
    Format(lm_eval.is_printed, lm_eval.read_printed),
    Format(trec_eval.handles, trec_eval.read),
    Format(latex.handles, latex.read),
    Format(bare.is_markdown, bare.read_markdown),
    Format(bare.is_score_list, bare.read_score_list),
    Format(bare.is_prose, bare.refuse_prose),
    Format(lambda file: True, bare.read_delimited),
)
