"""As much of an xterm as a client can notice: it follows the cursor, and answers questions."""

import codecs
import re
from unicodedata import east_asian_width

CONTROL = r"\[[0-?]*[ -/]*"
STRING = r"[]PX^_][^\a\x1b]*"
SEQUENCE = re.compile(rf"(\x1b(?:{CONTROL}[@-~]|{STRING}(?:\a|\x1b\\)|[ -/]*[0-~]))")
CUT_SHORT = re.compile(rf"\x1b(?:{CONTROL}|{STRING}\x1b?|[ -/]*)\Z")
MOVEMENT = re.compile(r"\x1b\[(\d*);?(\d*)([A-Hdf])")
MODE_QUESTION = re.compile(r"\x1b\[\?(\d+)\$p")
COLOUR_QUESTION = re.compile(r"\x1b](1[01]|4;\d+);\?")
ANSWERS = {
    "\x1b[c": "\x1b[?62;22c",
    "\x1b[0c": "\x1b[?62;22c",
    "\x1b[5n": "\x1b[0n",
    "\x1b[?u": "\x1b[?0u",
}


class Emulator:
    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.row, self.column = self.saved = 1, 1
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.held = ""
        # The cursor catches up only when asked for, which spares the clients that never ask.
        self.unfollowed: list[str] = []

    def feed(self, data: bytes) -> tuple[str, str]:
        """Gives the text without its escape sequences, and the answers to send back."""
        text, self.held = self.held + self.decoder.decode(data), ""
        if cut := CUT_SHORT.search(text):
            text, self.held = text[: cut.start()], cut[0]
        pieces = SEQUENCE.split(text)
        answers = ""
        for piece in filter(None, pieces):
            self.unfollowed.append(piece)
            answers += self.answer(piece)
        return "".join(pieces[::2]), answers

    def answer(self, piece: str) -> str:
        if piece == "\x1b[6n":
            for earlier in self.unfollowed:
                self.follow(earlier)
            self.unfollowed.clear()
            return f"\x1b[{self.row};{min(self.column, self.columns)}R"
        if mode := MODE_QUESTION.match(piece):
            return f"\x1b[?{mode[1]};0$y"
        if colour := COLOUR_QUESTION.match(piece):
            level = "0000" if colour[1] == "11" else "cccc"
            return f"\x1b]{colour[1]};rgb:{level}/{level}/{level}\x1b\\"
        return ANSWERS.get(piece, "")

    def follow(self, piece: str) -> None:
        if not piece.startswith("\x1b"):
            self.print(piece)
        elif piece == "\x1b7":
            self.saved = self.row, self.column
        elif piece == "\x1b8":
            self.row, self.column = self.saved
        elif movement := MOVEMENT.match(piece):
            self.move(movement[3], int(movement[1] or 1), int(movement[2] or 1))

    def print(self, text: str) -> None:
        for character in text:
            if character == "\r":
                self.column = 1
            elif character == "\n":
                self.row += 1
            elif character == "\b":
                self.column = max(self.column - 1, 1)
            elif character >= " ":
                if self.column > self.columns:
                    self.row, self.column = self.row + 1, 1
                self.column += 2 if east_asian_width(character) == "W" else 1
        self.row = min(self.row, self.rows)

    def move(self, kind: str, first: int, second: int) -> None:
        row, column = {
            "A": (self.row - first, self.column),
            "B": (self.row + first, self.column),
            "C": (self.row, self.column + first),
            "D": (self.row, self.column - first),
            "E": (self.row + first, 1),
            "F": (self.row - first, 1),
            "G": (self.row, first),
            "d": (first, self.column),
        }.get(kind, (first, second))
        self.row, self.column = min(max(row, 1), self.rows), min(max(column, 1), self.columns)
