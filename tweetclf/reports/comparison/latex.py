"""A leaderboard as a table for a paper: narrow, and with its method in the caption."""

from tweetclf.reports.comparison.leaderboard import Entry, Leaderboard
from tweetclf.reports.comparison.tables import as_grid, interval_text, mean_text, p_text, settings
from tweetclf.reports.summary import choices_made
from tweetclf.reports.wording import data_name, in_words

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "\n": " ",
    }
)


def as_latex(board: Leaderboard) -> str:
    cells = as_grid([_row(board, entry) for entry in board.entries])
    header, best, *others = ([cell.translate(_ESCAPES) for cell in row] for row in cells)
    best[0] = rf"\textbf{{{best[0]}}}"
    # The braces keep a cell that opens with [ or * from being read as part of the row before.
    first, *lines = ("{}" + " & ".join(row) + r" \\" for row in (header, best, *others))
    alignment = "".join("l" if name in ("Model", "Settings") else "r" for name in cells[0])
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            r"\begin{table}\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", first, r"\midrule", *lines, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{_caption(board).translate(_ESCAPES)}}}",
            rf"\label{{tab:tweetclf-{board.runs[0].metrics['fingerprints']['split'][:4]}}}",
            "\\end{table}\n",
        ]
    )


def _row(board: Leaderboard, entry: Entry) -> dict[str, str]:
    score = entry.scores[board.tested_on]
    return {
        "Model": entry.configuration.label,
        "Settings": settings(entry),
        "Seeds": str(len(entry.configuration.runs)),
        board.metric_name: mean_text(score),
        "95% CI": interval_text(score),
        "p": p_text(entry.p_value),
    }


def _caption(board: Leaderboard) -> str:
    first, tested = board.runs[0], board.tested_on == "test"
    rows = f"{first.metrics[board.tested_on]['rows']:,} {'test' if tested else 'validation'} rows"
    chosen = [*choices_made([run.metrics["val"] for run in board.runs]), "the best model (bold)"]
    sentences = [
        f"Results on {data_name(first.config['data'])} ({rows}): mean ± standard deviation over "
        "seeds, and a bootstrap interval over rows.",
        "p: two-sided paired t-test against the best model, over rows and seeds, "
        "Bonferroni-corrected." * (len(board.entries) > 1),
        f"Separate validation rows chose {in_words(chosen)}."
        if tested
        else f"These rows also chose {in_words(chosen)}, so the scores are optimistic.",
    ]
    return " ".join(filter(None, sentences))
