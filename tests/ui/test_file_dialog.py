"""The file dialog, with a script standing in for zenity and for macOS's osascript."""

import os
from contextlib import suppress

import psutil
import pytest
from desktop import until

from gpulife import GpulifeError
from gpulife.ui.file_dialog import FileDialog

both = pytest.mark.parametrize("platform", ["linux", "darwin"])


@pytest.fixture
def dialog_does(tmp_path, monkeypatch):
    """Gives the file in which the dialog notes its arguments."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def install(line):
        for name in ("zenity", "osascript"):
            script = f"#!/bin/sh\nprintf '%s\\0' \"$@\" >{tmp_path}/arguments\n{line}\n"
            (tmp_path / name).write_text(script, encoding="utf-8")
            (tmp_path / name).chmod(0o755)
        return tmp_path / "arguments"

    return install


@both
@pytest.mark.parametrize("saving", [False, True])
def test_the_chosen_name_comes_back_unchanged(dialog_does, platform, saving):
    name = '/Volumes/My Stick/Zoë\'s "guns", 2:1.rle'
    dialog_does(f"cat <<'END'\n{name}\nEND")
    assert str(FileDialog(platform).ask(saving, None).result(60)) == name


@pytest.mark.parametrize(("platform", "cancel"), [("linux", "exit 1"), ("darwin", "echo")])
def test_cancel_gives_no_path(dialog_does, platform, cancel):
    dialog_does(cancel)
    assert FileDialog(platform).ask(True, None).result(60) is None


def test_names_reach_applescript_as_arguments_and_the_folder_exists(dialog_does, tmp_path):
    noted = dialog_does("echo")
    FileDialog("darwin").ask(True, tmp_path / "gone" / 'a "b", c.rle').result(60)
    _, script, _, folder, name, _ = noted.read_text().split("\0")
    assert (folder, name) == (str(tmp_path), 'a "b", c.rle')
    assert "POSIX path of (choose file name" in script and "c.rle" not in script


def test_python_files_in_the_users_folder_are_not_imported(dialog_does, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/filedialpy.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path / "mine")
    noted = dialog_does("echo /a.rle")
    assert FileDialog().ask(True, None).result(60).name == "a.rle"
    assert str(tmp_path / "mine/untitled.rle") in noted.read_text().split("\0")


def test_a_dialog_that_fails_is_not_taken_for_cancel(dialog_does):
    dialog_does("exit 1")
    with pytest.raises(GpulifeError, match="would not open"):
        FileDialog("darwin").ask(False, None).result(60)


@both
def test_dismissing_ends_the_dialog(dialog_does, tmp_path, platform):
    dialog_does(f"echo $$ >{tmp_path}/new && mv {tmp_path}/new {tmp_path}/pid && exec sleep 600")
    dialog = FileDialog(platform)
    answer = dialog.ask(False, None)
    until((tmp_path / "pid").exists)
    shown = psutil.Process(int((tmp_path / "pid").read_text()))
    assert not answer.done()
    dialog.dismiss()
    until(answer.done)
    with suppress(psutil.NoSuchProcess):  # in a container, nothing may collect an orphan
        until(lambda: shown.status() == psutil.STATUS_ZOMBIE)
