"""The pages of the report, with their captions and places in its menu."""


MARKED_PAGES = {}


def page(name, category, label, caption=None):
    path = filled(layout.PAGE, page=name)
    caption = workflow.current_basedir.join(f"../report/{caption or name}.rst")
    MARKED_PAGES[path] = report(str(path), caption=caption, category=category, labels={"result": label})
    return path


def marked_targets(wildcards):
    """Snakemake writes no report if a marked file is missing, as after a run that asked for one target."""
    files = (layout.receipt(path) if path in (layout.MODEL, layout.FAST_MODEL) else path for path in plan.targets())
    return [MARKED_PAGES.get(path, path) if path.exists() else path for path in files]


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
