"""The file dialog, with a script standing in for zenity and for macOS's osascript."""

import os
from contextlib import suppress
from pathlib import Path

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

    def install(line, programs=("zenity", "osascript")):
        for name in programs:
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


@pytest.mark.parametrize(
    ("platform", "cancel"),
    [
        ("linux", "exit $ZENITY_ESC"),
        ("linux", "echo 'Warnung: --confirm-overwrite ist veraltet' >&2; exit ${ZENITY_CANCEL:-1}"),
        ("darwin", "echo"),
    ],
)
def test_cancel_gives_no_path(dialog_does, platform, cancel):
    dialog_does(cancel)
    assert FileDialog(platform).ask(True, None).result(60) is None


def test_names_reach_applescript_as_arguments_and_the_folder_exists(dialog_does, tmp_path):
    noted = dialog_does("echo")
    FileDialog("darwin").ask(True, tmp_path / "gone" / 'a "b", c.rle').result(60)
    _, script, _, folder, name, _ = noted.read_text().split("\0")
    assert (folder, name) == (str(tmp_path), 'a "b", c.rle')
    assert "POSIX path of (choose file name" in script and "c.rle" not in script


@pytest.mark.parametrize("program", ["zenity", "kdialog"])
def test_saving_offers_the_files_own_name_and_folder(dialog_does, tmp_path, monkeypatch, program):
    noted = dialog_does("exit 0" if program == "zenity" else "exit 1", [program])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert FileDialog("linux").ask(True, tmp_path / "three.rle").result(60) is None
    assert str(tmp_path / "three.rle") in noted.read_text().split("\0")


def test_the_real_zenity_with_no_display_is_not_taken_for_cancel(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GDK_BACKEND", "x11")
    with pytest.raises(GpulifeError, match=r"would not open.*display"):
        FileDialog("linux").ask(True, None).result(60)


def test_with_no_dialog_at_all_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(GpulifeError, match="install zenity"):
        FileDialog("linux").ask(True, None).result(60)


@pytest.mark.parametrize(("code", "chosen"), [(None, "Zoë.rle"), (0, None), (0x3002, "error 0x3002")])
def test_windows_tells_cancel_from_failure(tmp_path, monkeypatch, code, chosen):
    """Two modules stand in for pywin32. A third, in the user's folder, must not be imported."""
    (tmp_path / "win32con.py").write_text("OFN_OVERWRITEPROMPT = 2")
    (tmp_path / "win32gui.py").write_text(
        f"""
import ctypes, unittest.mock
ctypes.windll = unittest.mock.Mock(**{{"comdlg32.CommDlgExtendedError.return_value": {code}}})
error, GetForegroundWindow = LookupError, int
def GetSaveFileNameW(owner, File, **options):
    return {{None: (File, "", 0)}}[{code}]
"""
    )
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/win32gui.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path / "mine")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    answer = FileDialog("win32").ask(True, tmp_path / "Zoë.rle")
    assert chosen in str(answer.exception(60)) if code else answer.result(60) == (chosen and Path(chosen))


@pytest.mark.parametrize(
    ("platform", "failure"),
    [
        ("darwin", "exit 1"),
        ("linux", "exit 255"),
        ("linux", "kill -KILL $$"),
        ("linux", "echo 'Gtk-WARNING **: Failed to open display' >&2; exit 1"),
        ("linux", "echo 'zenity: no portal' >&2; exit 1"),
    ],
)
def test_a_dialog_that_fails_is_not_taken_for_cancel(dialog_does, platform, failure):
    dialog_does(failure)
    with pytest.raises(GpulifeError, match="would not open"):
        FileDialog(platform).ask(False, None).result(60)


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
