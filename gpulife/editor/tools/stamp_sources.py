"""Where a stamp comes from, besides the library: typed words, pictures and the clipboard."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from gpulife.core.cells import lettering
from gpulife.core.cells.lettering import Lettering
from gpulife.core.formats import picture
from gpulife.core.formats.halftone import Halftone
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError, naming
from gpulife.core.system.plain_text import plain
from gpulife.core.view.camera import Camera
from gpulife.editor.launch import Host
from gpulife.editor.notices import Offer
from gpulife.editor.tools.pen import Pen
from gpulife.editor.tools.stamp import WIDEST_PICTURE, StampTool
from gpulife.editor.world.documents import Documents, pasted
from gpulife.editor.world.world import World

_SHARE_OF_VIEW = 0.6  # A picture or a long text is at first so large.
_LETTER_WIDTH = 0.55  # of the font's size, on the mean
_PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff"


class StampSources:
    def __init__(
        self,
        world: World,
        tool: StampTool,
        pen: Pen,
        documents: Documents,
        host: Host,
        camera: Callable[[], Camera],
    ) -> None:
        self._world, self._tool, self._pen = world, tool, pen
        self._documents, self._host, self._camera = documents, host, camera
        self._suggested_size = 0  # for the last words; if theirs is another by now, the user has chosen it

    def take_words(self, text: str) -> None:
        """They are sized to suit the view, until the user chooses a size."""
        held = self._tool.recipe
        if not text.strip():
            if isinstance(held, Lettering):
                self._tool.drop()
            return
        text = lettering.checked(text)
        if isinstance(held, Lettering) and held.size != self._suggested_size:
            size = held.size
        else:
            lines, (width, height) = text.splitlines(), self._room()
            fitting = min(width / (_LETTER_WIDTH * max(map(len, lines))), height / (1 + 1.3 * len(lines)))
            size = self._suggested_size = max(12, min(lettering.LARGEST, round(fitting)))
        self._tool.make(" ".join(text.split()), Lettering(text, size, self._pen.density))

    def take_file(self, path: Path, pictures_only: bool = False) -> None:
        """A picture becomes the stamp. Any other file is opened as the board."""
        room = self._room()

        def read() -> Halftone | None:
            if not (path.is_file() and (image := sources.image_at(path))):
                return None
            with naming(path.name):
                return Halftone.to_hold(image, room)

        def take(recipe: Halftone | None) -> None:
            if recipe:
                self._take_picture(
                    plain(path.stem), recipe, Offer("Open as a board", lambda: self._open(path))
                )
            elif pictures_only:
                raise GpulifeError(
                    f"{path.name} is not a picture: gpulife reads PNG, JPEG, GIF, BMP and TIFF"
                )
            else:
                self._documents.open(path)

        self._world.tasks.when_done(self._world.tasks.in_thread(read), take)

    def paste(self) -> None:
        self._world.tasks.when_done(self._host.read_clipboard(), self._take_pasted)

    def _take_pasted(self, text: str) -> None:
        tasks = self._world.tasks

        def offer_words(error: GpulifeError) -> None:
            could_be_words = len(text) <= lettering.LONGEST
            offer = Offer("Stamp it as words", lambda: self.take_words(text)) if could_be_words else None
            self._world.notices.warn(str(error), offer)

        if not text.strip():
            tasks.when_done(self._host.read_clipboard_picture(), self._take_pasted_picture)
        elif path := _picture_named(text):
            self.take_file(path, pictures_only=True)
        else:
            parsing = tasks.in_thread(lambda: pasted(text))
            tasks.when_done(parsing, lambda document: self._tool.hold(document, "Pasted"), offer_words)

    def _take_pasted_picture(self, data: bytes) -> None:
        if not data:
            raise GpulifeError("the clipboard holds no text or picture to paste")
        tasks, room = self._world.tasks, self._room()
        scaling = tasks.in_thread(lambda: Halftone.to_hold(picture.opened(data), room))
        tasks.when_done(scaling, lambda recipe: self._take_picture("Pasted picture", recipe))

    def _take_picture(self, title: str, recipe: Halftone, offer: Offer | None = None) -> None:
        self._tool.drop()
        self._tool.make(title, recipe)
        self._world.notices.info("The picture is the stamp. The wheel or digits set its width", offer)

    def _open(self, path: Path) -> None:
        self._tool.drop()
        self._documents.open(path)

    def _room(self) -> tuple[int, int]:
        """Returns the cells that a new stamp may cover."""
        view = self._camera().visible
        shown = view.intersection(self._world.board.grid.extent)
        width, height = (max(1, round(_SHARE_OF_VIEW * side)) for side in (shown if shown.area else view)[2:])
        return min(width, WIDEST_PICTURE // 2), min(height, WIDEST_PICTURE // 2)


def _picture_named(text: str) -> Path | None:
    """A file that is copied in a file manager is pasted as its path or its address."""
    name = text.strip()
    if "\n" in name or not name.lower().endswith(_PICTURE_SUFFIXES):
        return None
    path = Path(url2pathname(urlparse(name).path) if name.startswith("file:///") else name)
    return path if path.is_absolute() else None
