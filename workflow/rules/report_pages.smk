"""The pages of the report, with their captions and places in its menu."""


def page(name, category, label, caption=None):
    path = str(filled(layout.PAGE, page=name))
    # Snakemake writes no report if a marked file is missing, as after a run that asked for one target.
    if not os.path.exists(path) and "--report-after-run" not in sys.argv:
        return path
    return report(path, caption=f"../report/{caption or name}.rst", category=category, labels={"result": label})


PAGES = {
    "importance": page("importance", "Model", "Feature importance"),
    "templates": page("templates", "Model", "Top templates"),
}
if plan.scored:
    PAGES |= {
        "ablation": page("ablation", "Scores", "Ablation"),
        "types": page("types", "Scores", "By type and domain"),
        "unseen": page("unseen", "Scores", "Seen and unseen entities"),
        "precision_recall": page("precision_recall", "Scores", "Precision and recall"),
        "calibration": page("calibration", "Scores", "Calibration"),
        "coverage": page("coverage", "Model", "Lexicon coverage"),
        "errors": [page(f"errors/{name}", "Errors", name, "errors") for name in plan.scored],
    }
