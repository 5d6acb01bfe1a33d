"""From a loop in a job to the lines on the screen, by a clock that the test moves."""

import logging

import pytest

from duanwen.compute import progress
from duanwen.errors import DuanwenError
from duanwen.pipeline import events
from duanwen.pipeline.display import showing
from duanwen.pipeline.driver import raise_failure
from duanwen.pipeline.status import Status


class Scene:
    def __init__(self, folder):
        self.now = 1.0
        self.status = Status(events.Inbox(folder), lambda: self.now)

    def plan(self, tasks=("recognition",), **jobs):
        events.send(events.Planned({}, {}, list(tasks)))
        events.send(events.Counted(jobs))

    def start(self, rule, number, *, queued=False):
        events.send(events.Submitted(number, rule, f"{rule} {number}", [f"{rule}.log"]))
        if not queued:
            events.send(events.Began(), f"{rule} {number}")
        self.status.update()

    def left(self):
        self.status.update()
        return self.status.stages[0].seconds_left(self.now)


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.setenv(events.FOLDER_VARIABLE, str(tmp_path))
    scene = Scene(tmp_path)
    monkeypatch.setattr(progress, "monotonic", lambda: scene.now)
    return scene


def test_a_loop_s_pace_reaches_its_stage(scene, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, progress.logger.name)
    monkeypatch.setattr(progress.logger, "handlers", [events.Forwarder("encode 1")])
    scene.plan(encode=1)
    scene.start("encode", 1)
    lefts = []
    for _ in progress.track(range(4), "encoding"):
        lefts.append(scene.left())
        scene.now += 60
    assert lefts == [None, pytest.approx(180), pytest.approx(120), pytest.approx(60)]


def test_a_resumed_loop_counts_only_its_own_work(scene, caplog):
    caplog.set_level(logging.DEBUG, progress.logger.name)
    meter = progress.Meter(0.5)
    scene.now += 10
    meter.report("epoch 6/10", 0.6)
    assert caplog.records[-1].progress.seconds_left == pytest.approx(40)


@pytest.mark.parametrize(("tasks", "left"), [(["recognition"], 870), (["recognition", "mentions"], None)])
def test_ten_taggers_two_at_a_time(scene, tasks, left):
    scene.plan(tasks, tagger=10)
    for number in (1, 2):
        scene.start("tagger", number)
    assert scene.left() is None
    scene.now += 30
    for number in (1, 2):
        events.send(events.Advanced("epoch 2/6", 1 / 6, 150), f"tagger {number}")
    assert scene.left() == left


def test_no_time_is_given_for_a_queue_a_stalled_loop_or_a_job_of_several_loops(scene):
    scene.plan(tagger=2, distil=1)
    scene.start("tagger", 1)
    scene.start("distil", 3)
    for name in ("tagger 1", "distil 3"):
        events.send(events.Advanced("epoch 1/2", 0.5, 100), name)
    assert scene.left() == 200
    assert scene.status.stages[1].seconds_left(scene.now) is None
    assert scene.status.stages[0].seconds_left(scene.now + 200) is None
    scene.start("tagger", 2, queued=True)
    assert scene.left() is None


def test_plain_lines_have_the_epoch_the_time_left_and_each_warning_once(scene, capsys):
    scene.plan(tagger=2)
    with showing(scene.status, progress=True) as show:
        for number in (1, 2):
            scene.start("tagger", number)
            events.send(events.Warned("[bold]3 labels overlap :smile:"), f"tagger {number}")
        show()
        scene.now += 60
        events.send(events.Ended(1, succeeded=True))
        events.send(events.Advanced("epoch 2/6", 0.25, 180), "tagger 2")
        scene.status.update()
        show()
    assert capsys.readouterr().err.splitlines() == [
        "Warning: [bold]3 labels overlap :smile:",
        "[ 0:00] Training taggers: started",
        "[ 1:00] Training taggers: 1 of 2 done, about 3 min left",
        "[ 1:00]   tagger 2: epoch 2/6, 25%, about 3 min left",
    ]


def test_a_retry_forgets_the_failure_and_a_silent_death_is_explained(scene, tmp_path):
    scene.plan(tagger=1)
    scene.start("tagger", 1)
    events.send(events.Failed("the first attempt's"), "tagger 1")
    events.send(events.Ended(1, succeeded=False))
    scene.start("tagger", 1)
    assert "tried again" in scene.status.warnings[0] and not scene.status.stages[0].failed
    events.send(events.Ended(1, succeeded=False))
    scene.status.update(last=True)
    with pytest.raises(DuanwenError, match=r"^The step 'tagger 1' ended with no message.*tagger\.log"):
        raise_failure(scene.status, tmp_path, "")


def test_a_line_that_is_half_written_waits(tmp_path):
    inbox, file = events.Inbox(tmp_path), tmp_path / "job.jsonl"
    line = '{"type":"Warned","message":"北京"}\n'.encode()
    file.write_bytes(line[:-5])
    assert inbox.read("job") == []
    file.write_bytes(line)
    assert inbox.read("job") == [events.Warned("北京")]
    assert inbox.read("job") == []


def test_of_a_group_that_fails_as_one_only_the_cause_is_named(scene, tmp_path):
    scene.plan(examples=1, tagger_inputs=1)
    scene.start("examples", 1)
    scene.start("tagger_inputs", 2, queued=True)
    events.send(events.Failed("Too few sentences."), "examples 1")
    for number in (1, 2):
        events.send(events.Ended(number, succeeded=False))
    scene.status.update(last=True)
    with pytest.raises(DuanwenError, match=r"^Too few sentences\.$"):
        raise_failure(scene.status, tmp_path, "")
