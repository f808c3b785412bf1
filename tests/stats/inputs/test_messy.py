"""Tables as researchers publish them. In each, `good` is better than `bad` on eight independent items."""

import json

import pytest

from oneaway.stats import StatsError, compare

SETS = ["sed", "lorem", "ipsum", "dolor", "amet", "elit", "tempor", "magna"]
GOOD = [81.3, 72.9, 90.4, 66.1, 78.8, 85.2, 59.7, 93.6]
BAD = [79.1, 70.2, 88.8, 61.5, 77.3, 80.9, 58.4, 90.2]
ROWS = list(zip(range(8), SETS, GOOD, BAD, strict=True))


def lines(header, *patterns, above="", below=""):
    """Each pattern is filled in for each of the eight rows: i, s(et), g(ood), b(ad) and their complements."""
    values = [
        {"i": i, "s": s, "g": g, "b": b, "G": round(100 - g, 1), "B": round(100 - b, 1)}
        for i, s, g, b in ROWS
    ]
    body = [pattern.format(**own) for own in values for pattern in patterns]
    return "\n".join(filter(None, [above, header, *body, below])) + "\n"


def across(corner, *rows, headings=SETS):
    """A leaderboard: each row is its leading cells, its scores and its trailing cells."""
    return "\n".join(
        [corner.format(",".join(headings)), *(text.format(",".join(map(str, own))) for text, own in rows)]
    )


LATEX = r"""
\begin{table}\caption{Accuracy (\%), mean $\pm$ std.} % a comment & more
\begin{tabular}{@{}l*{2}{c}@{}}\toprule
\textbf{Dataset} & \textsc{bad}~\cite{x} & \good \\ \midrule
"""
READ = {
    "mean, median and std rows": lines(
        "dataset,good,bad", "{s},{g},{b}", below="Mean,78.5,75.8\nMedian,80,78\nStd. dev.,11,11"
    ),
    "wins, ties and losses": lines(
        "dataset,good,bad", "{s},{g},{b}", below="W/T/L,8/0/0,0/0/8\n# best,8,0\np-value,-,0.008"
    ),
    "a total in the middle": (
        lines("dataset,good,bad", "{s},{g},{b}").replace("amet", "Macro avg (4 tasks),1,99\namet")
    ),
    "a total in another language": lines("dataset,good,bad", "{s},{g},{b}", below="Mittelwert,78.5,75.8"),
    "a total with no name": lines("dataset,good,bad", "{s},{g},{b}", below=",78.5,75.8"),
    "totals in a long table": lines(
        "model,task,acc", "good,{s},{g}", "bad,{s},{b}", below="good,ALL,1\nbad,ALL,99"
    ),
    "a grand total": lines(
        "model,task,acc", "good,{s},{g}", "bad,{s},{b}", below=f"Total,,{sum(GOOD + BAD):.1f}"
    ),
    "a row of parameters": lines(
        "benchmark,good,bad", "{s},{g},{b}", below="# Params (M),12,340\nLatency (ms),3,90"
    ),
    "a column of differences": (
        "dataset,good,bad,Δ\n" + "".join(f"{s},{g},{b},{g - b:+.1f}\n" for _, s, g, b in ROWS)
    ),
    "a column of means": (
        "dataset,good,bad,Avg\n" + "".join(f"{s},{g},{b},{(g + b) / 2:.1f}\n" for _, s, g, b in ROWS)
    ),
    "a column that names the winner": lines("dataset,good,bad,winner", "{s},{g},{b},good"),
    "facts about data sets": lines(
        "dataset,#samples,n_features,Classes,good,bad", "{s},9{i}0,1{i},3,{g},{b}"
    ),
    "spreads under one heading": lines("dataset,good,std,bad,std", "{s},{g},0.{i}1,{b},0.{i}2"),
    "spreads by prefix": lines("dataset,mean_good,sd_good,mean_bad,sd_bad", "{s},{g},0.{i}1,{b},0.{i}2"),
    "bounds for each model": lines(
        "dataset,good,good_ci_low,good_ci_high,bad,bad_lower,bad_upper", "{s},{g},50,99,{b},50,99"
    ),
    "variances": lines("dataset,good,good_var,bad,bad_var", "{s},{g},0.{i}1,{b},0.{i}2"),
    "times beside scores": lines("dataset,good,bad,Time (s)", "{s},{g},{b},12{i}.5"),
    "marks of all kinds": lines("dataset,good,bad", "{s},**{g}**‡,<u>{b}</u>*"),
    "letters as footnotes": lines("dataset,good,bad", "{s},{g}ᵃ,{b}^b"),
    "ranks in brackets": lines("dataset,good,bad", "{s},{g} (1),{b} (2)"),
    "gains in brackets": lines("dataset,good,bad", "{s},{g} (+1.{i}),{b} (↓0.4)"),
    "intervals in cells": lines("dataset;good;bad", "{s};{g} [50.1, 99.0];{b} (50.0–99.1)"),
    "error rates by caption": lines("dataset,good,bad", "{s},{G},{B}", above="Table 3: Test error (%)"),
    "an arrow in the caption": lines("dataset,good,bad", "{s},{G},{B}", below="Lower is better."),
    "times by title": lines("instance,good,bad", "{s},{G},{B}", above="Runtime in seconds"),
    "a standard error in the caption": lines(
        "dataset,good,bad", "{s},{g},{b}", above="Means and standard errors"
    ),
    "a loss of something good": lines("model,dataset,reward_loss", "good,{s},{G}", "bad,{s},{B}"),
    "directions in a spanning row": (
        "Method,Perplexity ↓,,Accuracy ↑,,,,,\n"
        + across(",{}", ("good,{}", [5.5, 7.1, *GOOD[2:]]), ("bad,{}", [25.5, 28.2, *BAD[2:]]))
    ),
    "a row of words": lines("benchmark,good,bad", "{s},{g},{b}", below="Architecture,dense,sparse"),
    "ranks and signs after spreads": lines("dataset,good,bad", "{s},{g}±1.2 (1),{b} ± 2.0 +"),
    "a corner that says what the headings are": lines("Estimators:,good,bad", "{s},{g},{b}"),
    "errors by heading": lines("model,dataset,RMSE", "good,{s},{G}", "bad,{s},{B}"),
    "errors by metric row": lines("model,dataset,metric,value", "good,{s},wer,{G}", "bad,{s},wer,{B}"),
    "negated errors": lines("model,dataset,neg_mean_squared_error", "good,{s},-{G}", "bad,{s},-{B}"),
    "a metric for each task": lines("task,metric,good,bad", "{s},m{i},{g},{b}"),
    "a constant split": lines("model,dataset,split,acc", "good,{s},test,{g}", "bad,{s},test,{b}"),
    "an id for each row": lines("id,model,dataset,acc", "1{i},good,{s},{g}", "2{i},bad,{s},{b}"),
    "a time stamp": lines(
        "model,item,acc,created", "good,{i},{g},2025-01-0{i} 10:00", "bad,{i},{b},2025-01-0{i} 11:00"
    ),
    "samples counted by epoch": lines(
        "model,id,epoch,score", "good,{i},1,{g}", "good,{i},2,{g}", "bad,{i},1,{b}", "bad,{i},2,{b}"
    ),
    "merged model cells": (
        "model,dataset,acc\n"
        + "".join(
            f"{name * (not i)},{s},{row[at]}\n"
            for at, name in enumerate(("good", "bad"))
            for i, s, *row in ROWS
        )
    ),
    "folds of data sets": lines(
        "model,dataset,fold,acc", "good,{s},0,{g}", "good,{s},1,{g}", "bad,{s},0,{b}", "bad,{s},1,{b}"
    ),
    "answers beside grades": lines(
        "model,id,answer,prediction,accuracy", "good,{i},{s},x,{g}", "bad,{i},{s},y,{b}"
    ),
    "lined up with spaces": lines("dataset    good   bad", "{s:<8}   {g}   {b}"),
    "parted by one space": lines("dataset good bad", "{s} {g} {b}"),
    "Markdown among prose": lines(
        "| Data set | **good** | [bad](http://x) |\n|:--|--:|--:|",
        "| {s} | **{g}** | {b} |",
        above="# Results\n\nWe ran it, twice.\n",
        below="\nThanks, all.",
    ),
    "LaTeX": lines(
        LATEX,
        r"{s} & ${b} \pm 0.{i}$ & \textbf{{{g}}}$_{{\pm 0.2}}^\dagger$ \\",
        below=r"\midrule Avg. & 1 & 2 \\ \bottomrule\end{tabular}\end{table}",
    ),
    "LaTeX with colours": lines(
        LATEX,
        r"\rowcolor{{gray!9}} {s} & \underline{{{b}}}{{\scriptsize$\pm$0.1}} & \cellcolor{{red}}{{\bf"
        r" {g}}}\std{{0.3}} \\[2pt] \hline",
        below=r"\end{tabular}",
    ),
    "LaTeX rows alone": lines(r"Task & good & bad \\", r"{s} & $\mathbf{{{g}}}_{{0.3}}$ & {b}\% \\"),
    "a leaderboard with facts": across(
        "Rank,Model,Size,#Tokens,Open,{},Average,Cost ($)",
        ("1,good,7B,2,yes,{},78.5,0.1", GOOD),
        ("2,bad,70B,15,no,{},75.8,9.5", BAD),
    ),
    "a leaderboard with sections": across(
        "Model,{}", ("Open models\ngood,{}", GOOD), ("Closed models\nbad,{}", BAD)
    ),
    "a leaderboard with a mean row": across(
        "Model,{}",
        ("good,{}", GOOD),
        ("bad,{}", BAD),
        ("Average,{}", [round((g + b) / 2, 2) for *_, g, b in ROWS]),
    ),
    "a leaderboard of perplexities": across(
        "Method,W bits,{}", ("good,16,{}", BAD), ("bad,4,{}", GOOD), headings=[f"{s} PPL" for s in SETS]
    ),
    "a task named like a metric": across(
        "Model,{}", ("good,{}", GOOD), ("bad,{}", BAD), headings=["Comet", *SETS[1:]]
    ),
    "a leaderboard under Name": across(
        "Name,{}", ("good,{}", GOOD), ("bad,{}", BAD), headings=["MMLU", "ARC-c", "GSM8K", "BBH", *SETS[4:]]
    ),
    "a header in two rows": "Model,Easy,,,,Hard,,,\n" + across(",{}", ("good,{}", GOOD), ("bad,{}", BAD)),
    "a header in two rows of models": lines("Dataset,good,,bad,\n,mean,std,mean,std", "{s},{g},0.1,{b},0.2"),
    "ranks and wins by other names": lines(
        "dataset,good,bad", "{s},{g},{b}", below="Times best,8,0\nFriedman rank,1,2\nGeo. mean,77,75"
    ),
    "a leaderboard with worked-out columns": across(
        "Model,{},Δ vs base,Rank,Score", ("good,{},+2.7,1,78.5", GOOD), ("bad,{},0,2,75.8", BAD)
    ),
    "a leaderboard with a row of sizes": across(
        "Model,{}", ("good,{}", GOOD), ("bad,{}", BAD), ("# examples,{}", range(500, 1300, 100))
    ),
    "samples of coding tasks": lines(
        "model,task_id,sample_idx,score",
        "good,H/{i},0,{g}",
        "good,H/{i},1,{g}",
        "bad,H/{i},0,{b}",
        "bad,H/{i},1,{b}",
    ),
    "losses in the headings": lines("item,good_loss,bad_loss", "{s},{G},{B}"),
    "scores by model in JSON": json.dumps(
        {"good": dict(zip(SETS, GOOD, strict=True)), "bad": dict(zip(SETS, BAD, strict=True))}
    ),
}
# The table, what the refusal names, and options that resolve it.
ASKED = {
    "a split under another name": (
        lines(
            "model,dataset,phase,acc",
            "good,{s},training,1",
            "bad,{s},training,99",
            "good,{s},eval,{g}",
            "bad,{s},eval,{b}",
        ),
        "'phase'",
        {"where": "phase=eval"},
    ),
    "a split with its own ids": (
        lines(
            "model,id,subset,acc",
            "good,t{i},train,1",
            "bad,t{i},train,99",
            "good,{i},test,{g}",
            "bad,{i},test,{b}",
        ),
        "'subset'",
        {"where": {"subset": "test"}},
    ),
    "a split in a wide table": (
        lines("dataset,set,good,bad", "{s},train,1,99", "{s},test,{g},{b}"),
        "'set'",
        {"where": "set!=train"},
    ),
    "a split in the headings": (
        lines("dataset,good_train,good_test,bad_train,bad_test", "{s},1,{g},99,{b}"),
        "'split'",
        {"where": "split=test"},
    ),
    "a split as two metrics": (
        lines("model,dataset,train_acc,test_acc", "good,{s},1,{g}", "bad,{s},99,{b}"),
        "train_acc or test_acc",
        {"metric": "test"},
    ),
    "two tables in one file": (
        lines("dataset,good,bad", "{s},1,99", above="Train")
        + lines("dataset,good,bad", "{s},{g},{b}", above="Test"),
        "'section'",
        {"where": "section=Test"},
    ),
    "a setting with an odd name": (
        lines("model,item,beam,acc", "good,{i},1,1", "bad,{i},1,99", "good,{i},4,{g}", "bad,{i},4,{b}"),
        "'beam'",
        {"where": "beam=4"},
    ),
    "a fractional setting": (
        lines(
            "model,item,alpha,acc",
            "good,{i},0.5,1",
            "bad,{i},0.5,99",
            "good,{i},0.25,{g}",
            "bad,{i},0.25,{b}",
        ),
        "'alpha'",
        {"where": "alpha=.250"},
    ),
    "a true or false setting": (
        lines(
            "model,task,cot,acc",
            "good,{s},False,1",
            "bad,{s},False,99",
            "good,{s},True,{g}",
            "bad,{s},True,{b}",
        ),
        "'cot'",
        {"where": "cot=true"},
    ),
    "a setting in a wide table": (
        lines("dataset,k,good,bad", "{s},5,1,99", "{s},10,{g},{b}"),
        "'k'",
        {"where": "k=10"},
    ),
    "a setting hidden by run names": (
        lines(
            "model,dataset,run,lr,acc",
            "good,{s},a{i},0.1,1",
            "bad,{s},b{i},0.1,99",
            "good,{s},c,0.01,{g}",
            "bad,{s},d,0.01,{b}",
        ),
        "'lr'",
        {"where": "lr=0.01"},
    ),
    "two judges": (
        lines(
            "model,question_id,judge,score", "good,{i},x,1", "bad,{i},x,99", "good,{i},y,{g}", "bad,{i},y,{b}"
        ),
        "'judge'",
        {"where": "judge=y"},
    ),
    "checkpoints beside items": (
        lines(
            "model,id,checkpoint,acc",
            "good,{i},ck-900,1",
            "bad,{i},ck-900,99",
            "good,{i},ck-1000,{g}",
            "bad,{i},ck-1000,{b}",
        ),
        "'checkpoint'",
        {"where": "checkpoint=last"},
    ),
    "epochs beside data sets": (
        lines(
            "model,dataset,epoch,lr,acc",
            "good,{s},1,.1,1",
            "bad,{s},1,.1,99",
            "good,{s},2,.01,{g}",
            "bad,{s},2,.01,{b}",
        ),
        "'epoch'",
        {"where": "epoch=last"},
    ),
    "steps in a wide table": (
        lines("env,Step,good,bad", "{s},100,1,99", "{s},2000,{g},{b}"),
        "'Step'",
        {"where": "step=last"},
    ),
    "metrics in a wide table": (
        lines("dataset,measure,good,bad", "{s},loss,99,1", "{s},f1,{g},{b}"),
        "loss or f1",
        {"metric": "F1"},
    ),
    "metrics in the headings": (
        lines("dataset,good acc,good loss,bad acc,bad loss", "{s},1,{G},99,{B}"),
        "acc or loss",
        {"metric": "loss"},
    ),
    "metrics under the headings": (
        lines("dataset,good,,bad,\n,MSE,MAE,MSE,MAE", "{s},99,{G},1,{B}"),
        "MSE or MAE",
        {"metric": "mae"},
    ),
    "metrics melted by pandas": (
        lines(
            "model,dataset,variable,value",
            "good,{s},auc,{g}",
            "bad,{s},auc,{b}",
            "good,{s},time,1",
            "bad,{s},time,999",
        ),
        "auc or time",
        {"metric": "auc"},
    ),
    "an unknown count in a leaderboard": (
        across("Model,Experts,{}", ("good,8,{}", GOOD), ("bad,64,{}", BAD)),
        "'Experts'",
        {"ignore": "Experts"},
    ),
    "a large unknown column": (
        across("Model,Watts,{}", ("good,10.5,{}", GOOD), ("bad,2000.5,{}", BAD)),
        "'Watts'",
        {"ignore": "Watts"},
    ),
    "a split in a leaderboard": (
        across(
            "Model,Split,{}",
            ("good,dev,{}", BAD),
            ("bad,dev,{}", GOOD),
            ("good,test,{}", GOOD),
            ("bad,test,{}", BAD),
        ),
        "'Split'",
        {"where": "split=test"},
    ),
    "an unknown count in a wide table": (
        lines("dataset,Obs,good,bad", "{s},1{i}50,{g},{b}"),
        "'Obs'",
        {"ignore": "obs"},
    ),
    "a caption with both directions": (
        lines("dataset,good,bad", "{s},{g},{b}", above="Perplexity and accuracy"),
        "opposite",
        {"lower_is_better": False},
    ),
    "a blank corner": (lines(",good,bad", "{s},{g},{b}"), "models_in", {"models_in": "columns"}),
    "a blank corner over models": (
        across(",{}", ("good,{}", GOOD), ("bad,{}", BAD)),
        "models_in",
        {"models_in": "rows"},
    ),
    "a corner that heads the columns": (
        "Model,good,bad\n"
        + "".join(
            f"{name},{g},{b}\n"
            for name, g, b in zip(
                ["MMLU", "ARC", "BBH", "GSM8K", "MATH", "DROP", "PIQA", "BoolQ"], GOOD, BAD, strict=True
            )
        ),
        "models_in",
        {"models_in": "columns"},
    ),
    "scores beside a label": (lines("id,gold,good,bad", "{i},{i},{g},{b}"), "'gold'", {"ignore": "gold"}),
    "thousands or decimals": (
        lines("dataset,good,bad", "{s},1.30{i},95{i}"),
        "decimal",
        {"decimal": "comma"},
    ),
}
REFUSED = {
    "predicted classes": ("id,y_true,svm,forest\n1,0,0,1\n2,2,2,1\n3,1,1,1\n", "label"),
    "predicted words": ("id,label,svm,forest\n1,cat,cat,dog\n2,dog,dog,dog\n3,cat,dog,cat\n", "label"),
    "predicted numbers": ("actual,svm,forest\n1.5,1.4,9\n2.5,2.6,9\n3.1,3.0,9\n", "label"),
    "probabilities": ("model,id,target,score\na,1,0,0.2\na,2,1,0.7\nb,1,0,0.9\nb,2,1,0.9\n", "label"),
    "predictions alone": ("id,a_pred,b_pred\n1,0,1\n2,1,1\n3,0,1\n", "predictions"),
    "predictions in a long table": (
        "model,id,label,prediction\na,1,0,0\na,2,1,1\nb,1,0,1\nb,2,1,1\n",
        "label",
    ),
    "a learning curve in columns": (
        "model,epoch 1,epoch 2,epoch 3\na,.1,.5,.9\nb,.6,.7,.8\n",
        "learning curve",
    ),
    "a learning curve of models": (
        "step,a,b\n" + "".join(f"{i}00,0.{i},0.55\n" for i in range(1, 10)),
        "learning curve",
    ),
    "a curve under an unknown heading": (
        "model,seen,acc\n" + "".join(f"a,{i}00,{i}.5\nb,{i}00,{i}.9\n" for i in range(1, 30)),
        "learning curve",
    ),
    "true labels under a longer name": (lines("id,true_topic,a,b", "{i},1,1,1", "x{i},0,0,1"), "label"),
    "-1 for a missing score": (lines("dataset,a,b", "{s},{g},{b}", below="x,-1,50"), "missing"),
    "units in cells": (lines("case,a,b,c", "{s},1{i} ms,{g},{b}"), "not a usable number"),
    "a bare ± over five seeds": ("model,acc\na,79.3 ± 1.2\nb,76.1 ± 1.3\n\nOver 5 random seeds\n", "spread"),
    "train and test columns": ("model,train,val,test\na,.99,.7,.6\nb,.8,.78,.77\n", "split"),
    "metrics as rows": (",a,b\naccuracy,.9,.8\nf1,.8,.7\nloss,.2,.9\n", "metric"),
    "metrics as columns": (
        "model,accuracy,precision,recall,F1,AUC,MCC\na,.9,.9,.9,.9,.9,.9\nb,.8,.8,.8,.8,.8,.8\n",
        "metric",
    ),
    "fractions beside percentages": (
        "dataset,a,b\n" + "".join(f"{s},{g / 100:.3f},{b}\n" for _, s, g, b in ROWS),
        "fractions",
    ),
    "a model twice": ("model,shots,mean,se\na,0,1,.1\na,5,2,.1\nb,0,1,.1\nb,5,3,.1\n", "'shots'"),
    "n that counts runs": ("model,accuracy,n\na,82.3,5\nb,79.1,5\n", "standard error"),
    "F1 with n": ("model,f1,n\na,82,500\nb,79,500\n", "standard error"),
    "two numbers in a cell": (lines("dataset,a,b", "{s},{g}/{b},{b}/{g}"), "not a usable number"),
    "a mark that is not known": (lines("dataset,a,b,c", "{s},{g}☺,{b},{b}"), "not a usable number"),
    "promptfoo's output": (
        json.dumps({"evalId": "x", "results": {"version": 3, "results": [{"score": 1}]}, "config": {}}),
        "neither a list of records",
    ),
}


@pytest.fixture
def read(tmp_path):
    def compare_text(text, **options):
        (tmp_path / "table.txt").write_text(text, encoding="utf-8")
        return compare(tmp_path / "table.txt", **options)

    return compare_text


def check(result):
    (pair,) = result.pairs
    assert ("good" in pair.winner, pair.n, pair.p_value) == (True, 8, 2 / 2**8)


@pytest.mark.parametrize("kind", READ)
def test_it_is_read_with_no_option(read, kind):
    check(read(READ[kind]))


@pytest.mark.parametrize("kind", ASKED)
def test_it_is_refused_until_an_option_resolves_it(read, kind):
    text, cause, options = ASKED[kind]
    with pytest.raises(StatsError, match=cause) as refusal:
        read(text)
    assert f"`{next(iter(options))}" in str(refusal.value)
    check(read(text, **options))


@pytest.mark.parametrize("kind", REFUSED)
def test_it_is_refused(read, kind):
    text, cause = REFUSED[kind]
    with pytest.raises(StatsError, match=cause):
        read(text)
