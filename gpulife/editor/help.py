"""What the help shows a newcomer, and its search through the commands."""

import inspect

from gpulife.editor import commands as do
from gpulife.editor.commands import COMMANDS, Command

BASICS = (
    ("Drag", "Paint; the right button erases"),
    (do.PLAY.keys.split()[0], "Play or pause"),
    ("Shift+drag", "Lay a long run: type its length"),
    (do.STAMP_KEY.keys_shown, "Pick a pattern to stamp; P has more"),
    (do.RUN.keys, "Lines, boxes and rings"),
    (do.WORDS.keys, "Write words"),
    ("Wheel", "Zoom, and find more room"),
    ("Middle drag", "Pan"),
    (f"{do.SOUP.keys}, {do.CLEAR.keys}", "Random soup, or clear"),
    (do.UNDO.keys, "Undo"),
    (do.FULLSCREEN.keys, "Full screen"),
    (do.FILM.keys, "Make a film"),
)
# People search for what they want to do, in words that a label need not have.
_OTHER_WORDS: dict[Command[...], str] = {
    do.PLAY: "start stop run go",
    do.STEP: "step next forward",
    do.STEP_BACK: "step rewind previous",
    do.RESET: "reset restart rewind beginning",
    do.FASTER: "speed",
    do.SLOWER: "speed",
    do.PAINT: "brush pencil pen",
    do.ERASE: "rubber remove",
    do.RING: "oval disc round",
    do.FILLED: "solid outline",
    do.SPRAY: "airbrush random noise",
    do.SYMMETRY: "mirror kaleidoscope",
    do.FORESIGHT: "forecast predict fate ghost",
    do.LIBRARY: "glider gun spaceship oscillator browse",
    do.WORDS: "text write letters name font",
    do.PICTURE: "photograph image import",
    do.ROTATE: "turn",
    do.FLIP_X: "mirror horizontal",
    do.FLIP_Y: "mirror vertical",
    do.LATTICE: "tile repeat grid copies",
    do.CLEAR: "empty wipe delete all",
    do.SOUP: "fill noise",
    do.RULES: "highlife change rules",
    do.FIT: "zoom whole all",
    do.LOUPE: "magnify",
    do.THEME: "colours colors palette",
    do.TRAIL_MODE: "exposure age fade",
    do.REDUCED_FLICKER: "flicker",
    do.GRID_LINES: "grid",
    do.MARK: "bookmark remember place",
    do.FILM: "movie video mp4 export render flight",
    do.RECORD: "movie video mp4 capture",
    do.SCREENSHOT: "picture image png export",
    do.POSTER: "picture image png export print",
    do.CENSUS: "count identify",
    do.RECENT: "autosaves recover history",
    do.OPEN: "load import file",
    do.SAVE_AS: "export rle",
    do.QUIT: "exit close",
}


def search(query: str) -> list[Command[[]]]:
    """Returns the commands that need no value and have every word of the query at the start of one of theirs.
    Those whose label begins with it come first, and then those whose label has all the words."""
    wanted = query.casefold().split()

    def has_all(text: str) -> bool:
        words = text.casefold().replace(":", " ").split()
        return all(any(word.startswith(part) for word in words) for part in wanted)

    found = [
        command
        for name, command in COMMANDS.items()
        if _needs_no_value(command)
        and has_all(f"{command.label} {name.replace('_', ' ')} {_OTHER_WORDS.get(command, '')}")
    ]
    start = " ".join(wanted)
    return sorted(found, key=lambda one: (not one.label.casefold().startswith(start), not has_all(one.label)))


def _needs_no_value(command: Command[...]) -> bool:
    """The loupe is left out too, since it lasts only while its key is held."""
    parameters = list(inspect.signature(command.function).parameters.values())[1:]
    return command is not do.LOUPE and all(one.default is not one.empty for one in parameters)
