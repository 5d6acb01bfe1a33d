"""Where a run stands, stage by stage, as far as its events tell."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatch
from statistics import mean
from time import monotonic

from duanwen.pipeline import events

STAGES = {
    "Downloading": ["download_*"],
    "Reading the data": ["read_*"],
    "Preparing the encoder": ["encoder"],
    "Building the lexicon": ["dump", "articles", "*lexicon", "vectors", "base_names", "wikidata_linker"],
    "Making examples": ["examples", "templates", "tagger_inputs"],
    "Encoding": ["encode"],
    "Training taggers": ["tagger"],
    "Training the ranker": ["repair", "vote_held_out", "candidates", "ranker"],
    "Adapting": ["adapt"],
    "Training the linker": ["index_base", "entity_vectors", "linker"],
    "Predicting": ["vote", "entities", "predictions", "links"],
    "Distilling the fast model": ["distil"],
    "Scoring": ["score", "link_scores", "report_*"],
    "Writing the models": ["model", "fast_model", "*_folder"],
}
"""Each stage's rules, in the order in which they are shown. Any other rule is a stage by itself."""

# A job of these rules is one loop, so the time left in the loop is the time left in the job.
_ONE_LOOP = ("encode", "tagger")


@dataclass
class Step:
    """One attempt at a job."""

    job: events.Submitted
    began: float | None = None
    ended: float | None = None
    succeeded: bool = False
    progress: events.Advanced | None = None
    heard: float = 0
    """When the progress came."""
    note: str = ""
    failure: str = ""

    def seconds_left(self, now: float) -> float | None:
        """In the loop that it is in. An estimate that is long overdue was wrong, and is dropped."""
        if not self.progress or self.progress.seconds_left is None:
            return None
        left = self.progress.seconds_left - (now - self.heard)
        return max(left, 0) if left > -30 else None


@dataclass
class Stage:
    title: str
    total: int = 0
    steps: dict[int, Step] = field(default_factory=dict)
    alike: bool = False
    """Whether the jobs that have run say how long the others will take."""

    @property
    def active(self) -> list[Step]:
        return [step for step in self.steps.values() if step.ended is None]

    @property
    def failed(self) -> list[Step]:
        return [step for step in self.steps.values() if step.ended is not None and not step.succeeded]

    @property
    def done(self) -> int:
        return sum(step.succeeded for step in self.steps.values())

    def share(self) -> float:
        loops = (step.progress for step in self.active if step.job.rule in _ONE_LOOP)
        return (self.done + sum(loop.share for loop in loops if loop)) / self.total

    def seconds_busy(self, now: float) -> float:
        """For how long at least one of its jobs has been running."""
        times = ((step.began, step.ended or now) for step in self.steps.values() if step.began is not None)
        total = reached = 0.0
        for began, ended in sorted(times):
            total, reached = total + max(ended - max(began, reached), 0), max(reached, ended)
        return total

    def seconds_left(self, now: float) -> float | None:
        """At the pace measured so far, and with as many jobs at once as now."""
        active, waiting = self.active, self.total - len(self.steps)
        if not active or any(step.job.rule not in _ONE_LOOP or step.began is None for step in active):
            return None
        lefts = [step.seconds_left(now) for step in active]
        if not self.alike:
            return None if waiting or None in lefts else max(left or 0 for left in lefts)
        spent = [now - (step.began or 0) for step in active]
        lengths = [so_far + left for so_far, left in zip(spent, lefts, strict=True) if left is not None]
        lengths += [s.ended - s.began for s in self.steps.values() if s.succeeded and s.ended and s.began]
        if not lengths:
            return None
        usual = mean(lengths)
        ends = sorted(
            max(usual - so_far, 0) if left is None else left
            for so_far, left in zip(spent, lefts, strict=True)
        )
        for _ in range(waiting):
            heapq.heapreplace(ends, ends[0] + usual)
        return max(ends)


class Status:
    def __init__(self, inbox: events.Inbox, clock: Callable[[], float] = monotonic) -> None:
        self._inbox, self.clock, self.began = inbox, clock, clock()
        self._stages = {title: Stage(title) for title in STAGES}
        self.steps: dict[int, Step] = {}
        self.plan = events.Planned({}, {}, [])
        self.started = False
        self.due: dict[str, str] = {}
        """The reason for each job that has results and must run again."""
        self.warnings: list[str] = []
        """Each only once, though every fold may give it."""
        self.errors: list[str] = []
        """Snakemake's own."""

    @property
    def stages(self) -> list[Stage]:
        return [stage for stage in self._stages.values() if stage.total]

    def update(self, *, last: bool = False) -> None:
        """Take in new events. A shared file system may be late, so the `last` call asks every job."""
        for event in self._inbox.read(events.MAIN):
            self._hear_snakemake(event)
        for step in self.steps.values():
            if last or step.ended is None:
                self._hear(step)

    def _stage(self, rule: str) -> Stage:
        title = next((title for title, rules in STAGES.items() if any(fnmatch(rule, r) for r in rules)), rule)
        return self._stages.setdefault(title, Stage(title))

    def _hear_snakemake(self, event: events.Event) -> None:
        match event:
            case events.Planned():
                self.plan = event
                # The taggers that find mentions learn from other data than the recogniser's.
                self._stage("tagger").alike = len(event.tasks) == 1
            case events.Due():
                self.due[event.name] = event.reason
            case events.Started():
                self.started = True
            case events.Counted():
                for rule, count in event.jobs_by_rule.items():
                    self._stage(rule).total += count if rule != "all" else 0
            case events.Submitted():
                if event.number in self.steps:
                    self._warn(f"The step {event.name!r} failed, and is tried again.")
                self.steps[event.number] = self._stage(event.rule).steps[event.number] = Step(event)
            case events.Ended() if step := self.steps.get(event.number):
                self._hear(step)
                step.ended, step.succeeded = self.clock(), event.succeeded
            case events.Warned():
                self._warn(event.message)
            case events.Failed():
                self.errors.append(event.message)

    def _hear(self, step: Step) -> None:
        for event in self._inbox.read(step.job.name):
            match event:
                case events.Began():
                    step.began = self.clock()
                case events.Advanced():
                    step.progress, step.heard = event, self.clock()
                case events.Noted():
                    step.note = event.message
                case events.Warned():
                    self._warn(event.message)
                case events.Failed():
                    step.failure = event.message

    def _warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
