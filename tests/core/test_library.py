import os
import sys

import numpy as np
import oracle
import pytest

from gpulife.core.cells.cells import Cells
from gpulife.core.formats import Document
from gpulife.core.rules.rule import LIFE
from gpulife.core.storage import library
from gpulife.core.system.errors import GpulifeError

GLIDER = Cells.from_array(oracle.picture(".O./..O/OOO"))


def names(entries):
    return [entry.name for entry in entries]


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("GLIDER", "Glider"),
        (" Gosper glider_gun ", "Gosper glider gun"),
        ("Kok's galaxy", "Kok's galaxy"),
        ("Run:041", "run:41"),
        ("spiral: 11, 3", "spiral:11,3"),
    ],
)
def test_find_tolerates_case_and_spacing(typed, title):
    assert library.find(typed).name == title


@pytest.mark.parametrize(
    "name",
    ["", "glidr", "run", "glider.rle", "./glider", "../patterns/glider", "C:\\glider", "run:4/a", "row:4"],
)
def test_find_leaves_other_names_to_the_caller(name):
    assert library.find(name) is None


def test_a_family_member_is_at_the_origin_and_has_no_rule():
    document = library.find("spiral:11,3")
    assert (document.cells.bounds, document.rule) == ((0, 0, 17, 7), None)


@pytest.mark.parametrize(
    ("name", "usage"),
    [
        *((f"run:{n}", "run:N") for n in ["", "0", "-3", "4.5", "x", "²", "4,4", "262145", "9" * 18]),
        pytest.param("run:" + "9" * 5000, "run:N", id="5000 digits"),
        *((f"spiral:{n}", "spiral:N,A") for n in ["11", "11,", "11,3,1", "11,999999999"]),
        ("broken:0", "broken:N"),
    ],
)
def test_a_bad_family_member_is_refused_with_the_usage(name, usage):
    with pytest.raises(GpulifeError, match=usage):
        library.find(name)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("glidr", "glider"),
        ("Gosper", "gosper-glider-gun"),
        ("gun", "gosper-glider-gun"),
        ("acorn.rle", "acorn"),
        ("run", "run:N"),
        ("sprial:11,3", "spiral:N,A"),
    ],
)
def test_suggestions(typed, meant):
    assert meant in library.suggestions(typed)


@pytest.mark.parametrize("typed", ["", "  ", "qqqqzzzz"])
def test_nothing_is_suggested_for_nothing_like_a_name(typed):
    assert library.suggestions(typed) == []


def test_search_needs_every_word_in_any_field():
    entries = library.bundled()
    assert names(library.search(entries, "GOSPER oscillator")) == ["queen-bee-shuttle", "twin-bees-shuttle"]
    assert names(library.search(entries, "lwss")) == ["lwss"]
    assert names(library.search(entries, "heavyweight")) == ["hwss"]
    assert names(library.search(entries, "knight spaceship")) == ["sir-robin"]
    assert library.search(entries, "knight gun") == []
    assert library.search(entries, " ") == list(entries)


def test_search_ignores_the_path_of_the_users_folder(tmp_path):
    library.save_user_pattern(tmp_path / "attic", Document(GLIDER, LIFE, name="Mine"))
    entries, _ = library.user_entries(tmp_path / "attic")
    assert (library.search(entries, "attic"), library.search(entries, "yours mine")) == ([], entries)


def test_the_user_folder_is_named_for_the_program():
    assert library.user_folder().parts[-2:] == ("gpulife", "patterns")


def test_a_saved_pattern_appears_in_the_folder(tmp_path):
    folder = tmp_path / "not" / "yet"
    assert library.user_entries(folder) == ([], [])
    path = library.save_user_pattern(folder, Document(GLIDER.moved(70, -9), LIFE, name="My <b>ship</b> №1"))
    (entry,), problems = library.user_entries(folder)
    assert (entry.name, entry.title, entry.kind, problems) == (str(path), "My <b>ship</b> №1", "yours", [])
    assert entry.document.rule == LIFE
    assert np.array_equal(entry.document.cells.to_array(), GLIDER.to_array())


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("My Ship", "my-ship"),
        ("../../up", "up"),
        ('a:b*c?"d|\\e.', "a-b-c-d-e"),
        (".hidden", "hidden"),
        ("CON", "con-pattern"),
        ("lpt1", "lpt1-pattern"),
        ("", "pattern"),
        ("?!", "pattern"),
        ("滑翔機" * 100, "滑翔機" * 16),
        ("two\nx = 1, y = 1\no!\0", "two-x-1-y-1-o"),
    ],
)
def test_any_title_gives_a_safe_readable_file(tmp_path, title, stem):
    assert library.save_user_pattern(tmp_path, Document(GLIDER, LIFE, name=title)) == tmp_path / f"{stem}.rle"
    (entry,), _ = library.user_entries(tmp_path)
    assert np.array_equal(entry.document.cells.to_array(), GLIDER.to_array())


def test_saving_never_overwrites(tmp_path):
    (tmp_path / "ship.rle").write_text("precious")
    saved = [
        library.save_user_pattern(tmp_path, Document(GLIDER, LIFE, name=title)).name
        for title in ("ship", "SHIP")
    ]
    assert saved == ["ship-2.rle", "ship-3.rle"]
    assert (tmp_path / "ship.rle").read_text() == "precious"


def test_saving_nothing_is_refused(tmp_path):
    with pytest.raises(GpulifeError, match="no live cells"):
        library.save_user_pattern(
            tmp_path, Document(Cells.from_array(np.zeros((2, 2), dtype=bool)), LIFE, name="empty")
        )
    assert list(tmp_path.iterdir()) == []


def test_a_file_in_place_of_the_folder_is_reported(tmp_path):
    folder = tmp_path / "patterns"
    folder.touch()
    with pytest.raises(GpulifeError, match="cannot save in"):
        library.save_user_pattern(folder, Document(GLIDER, LIFE, name="ship"))
    entries, (problem,) = library.user_entries(folder)
    assert entries == []
    assert str(folder) in problem


def test_bad_files_are_reported_and_the_rest_still_listed(tmp_path):
    (tmp_path / "untitled.rle").write_text("x = 3, y = 1\n3o!")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    (tmp_path / "subfolder").mkdir()
    (tmp_path / "broken.rle").write_bytes(b"\0\xff not a pattern")
    (tmp_path / "heavy.rle").write_bytes(b"o" * (library.MAX_BROWSED_BYTES + 1))
    (tmp_path / "wide.rle").write_text("x = 50001, y = 50001\no50000$50000bo!")
    entries, (broken, heavy) = library.user_entries(tmp_path)
    assert [entry.title for entry in entries] == ["untitled", "wide"]
    assert "broken.rle" in broken
    assert heavy.startswith("heavy.rle is too big")


@pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")
def test_pipes_and_dead_links_are_reported(tmp_path):
    (tmp_path / "link.rle").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe.rle")
    entries, (link, pipe) = library.user_entries(tmp_path)
    assert entries == []
    assert "link.rle" in link
    assert "pipe.rle" in pipe


@pytest.mark.parametrize(
    ("query", "first"), [("gosper", "gosper-glider-gun"), ("glider", "glider"), ("Beehive", "beehive")]
)
def test_a_match_in_a_name_comes_first(query, first):
    found = library.search(library.bundled(), query)
    assert found[0].name == first and len(found) > 1


@pytest.mark.parametrize(
    ("name", "title"),
    [("滑翔机", "mine (滑翔机)"), ("גלשן", "mine (גלשן)"), ("طائرة", "mine (طائرة)"), ("Планер", "Планер")],
)
def test_a_name_that_the_font_lacks_comes_with_its_files(tmp_path, name, title):
    (tmp_path / "mine.rle").write_text(f"#N {name}\nx = 3, y = 1\n3o!", encoding="utf-8")
    entries, _ = library.user_entries(tmp_path)
    assert [entry.title for entry in library.search(entries, name)] == [title]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf_8_can_be_shown(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.rle")).write_text("3o!")
    (tmp_path / os.fsdecode(b"bad\xe9.rle")).write_text("x = 1, y = 1, rule = nonsense\no!")
    (entry,), (problem,) = library.user_entries(tmp_path)
    assert entry.title == "caf\ufffd" and "bad\ufffd.rle" in problem
