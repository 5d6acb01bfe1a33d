"""A model folder is whole at every moment of its replacement."""

import itertools
import os
import shutil

from duanwen.model import folder as folders
from duanwen.model.folder import Contents, publish, read_manifest

CONTENTS = Contents({}, {}, {}, None, None)


class Killed(BaseException):
    pass


def write(folder, text):
    staged = folder / ".partial"
    shutil.rmtree(staged, ignore_errors=True)
    for name in ("a/one", "a/b/two", "three"):
        (staged / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).write_text(text)
    publish(staged, CONTENTS, folder, card=text)
    shutil.rmtree(staged)


def model_in(folder):
    return {(folder / name).read_text() for name in read_manifest(folder).files}


def listing(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


def test_a_stop_at_any_step_leaves_a_whole_model_and_the_next_write_tidies_up(tmp_path, monkeypatch):
    write(tmp_path / "clean", "third")
    seen = set()
    for last in itertools.count():
        folder, steps = tmp_path / str(last), itertools.count()
        write(folder, "first")
        (folder / "mine.txt").touch()

        def stopping(call, steps=steps, last=last):
            def step(*arguments, **options):
                if next(steps) >= last:
                    raise Killed
                return call(*arguments, **options)

            return step

        with monkeypatch.context() as patch:
            for name in ("replace", "unlink", "rmdir", "fsync"):
                patch.setattr(os, name, stopping(getattr(os, name)))
            try:
                write(folder, "second")
                break
            except Killed:
                pass
        seen.add(*model_in(folder))
        write(folder, "third")
        assert listing(folder) == listing(tmp_path / "clean") | {(folder / "mine.txt").relative_to(folder)}
    assert seen == {"first", "second"}


def test_a_manifest_cannot_have_files_outside_the_folder_deleted(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "precious").touch()
    (tmp_path / "model" / folders._JOURNAL).write_text("../precious")
    write(tmp_path / "model", "first")
    assert (tmp_path / "precious").exists()
