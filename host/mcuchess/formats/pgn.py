"""Reads the main lines of PGN files, a game at a time.

python-chess judges the tags and the moves, but the text is cut up here. Its own reader ends a
game at any blank line, and skips what it does not know, so that it would play the German `Sf3`
as a pawn move. A robot must refuse such a game instead.
"""

import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import chess
import chess.pgn

from mcuchess.formats.fen import board_in_file
from mcuchess.formats.textfile import PLAIN, printable, read_lines
from mcuchess.problems import Problem

MOST_WORDS = 20_000  # Per game; the longest possible game has about 17,700 plies.
MOST_TAGS = 200
RESULTS = {"1-0", "0-1", "1/2-1/2", "*"}
STANDARD_VARIANTS = {"", "standard", "chess", "normal", "from position"}
CHESS960 = re.compile(r"(chess|fischer)?\s*960|fischer\s*r?andom(\s*chess)?|frc|freestyle")
MOVE_TEXT = PLAIN | str.maketrans(
    dict(zip("♔♕♖♗♘♚♛♜♝♞×", "KQRBNKQRBNx", strict=True))
    | {"♙": "", "♟": "", "½": "1/2", "…": "..."}
)
TAG = re.compile(r'\s*\[\s*(\w+)\s*["\u201c]')
TAG_END = re.compile(r'\\.|(["\u201d]\s*\])')  # An escaped quote ends nothing.
TOKEN = re.compile(r"[{};()*]|\$\d+|e\.p\.|\d*\.+(?:\s+\.+)?|\[|[^\s{};()$*\[]+")
GLUED_RESULT = re.compile(r"(.*[^-\d/]\d?|0-0(?:-0)?)(1-0|0-1|1/2-1/2)")
NUMBER = re.compile(r"(\d{1,5})[.\s]*")
FOREIGN_PIECE = re.compile(r"[AC-H][1-8]?[-x]?[a-h]")  # The French `Cxd4` is not `cxd4`.
LONGEST_REMARK = 100
# Move numbers, glyphs and verdicts such as `+/-`: all that stands among moves and is none.
NOT_A_MOVE = re.compile(r"\$\d+|(?!0+$)\d+|\d*\.[.\s]*|(?!--$)[-+=/!?#±∓⩲⩱∞]+|e\.?p\.?|N")
SUFFIX = re.compile(r"(e\.?p\.?)?[+#!?]*(\+-|-\+|\+/-|-/\+|[=±∓⩲⩱∞])?$")
MOVE_SHAPE = re.compile(r"\S?[a-h]?[1-8]?[-x]?[a-h][1-8]\S{0,4}|[O0]-[O0]\S*", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One game of a file. With a fault, `game` holds what came before it."""

    number: int
    game: chess.pgn.Game
    fault: str | None
    line: int = 0  # Where the fault is, or else where the game starts.
    remark: str = ""  # The start of the comment before the first move.

    def checked(self, path: Path) -> chess.pgn.Game:
        if self.fault:
            raise Problem(f"{path}, game {self.number}: {self.fault} (line {self.line})")
        return self.game


@dataclass
class _RawGame:
    """A game that has been cut out of its file, but not yet checked."""

    line: int = 0
    tags: dict[str, str] = field(default_factory=dict)  # Whole, by their names.
    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # Of each word.
    numbers: dict[int, int] = field(default_factory=dict)  # Move numbers, by the words before.
    remark: str = ""
    skipped_text: bool = False  # Something was skipped that may have held moves.
    result: str | None = None
    fault: tuple[str, int] | None = None

    @property
    def numbered(self) -> bool:
        return self.numbers.get(0) == 1

    def is_rest_of(self, earlier: "_RawGame") -> bool:
        """Whether this goes on from the move where `earlier` broke off."""
        if "FEN" in self.tags or not earlier.numbers or not self._starts_with_move:
            return False
        at = max(earlier.numbers)
        reached = earlier.numbers[at] + (len(earlier.words) - at) // 2
        number = self.numbers.get(0, 1)
        return number > 1 and reached <= number <= reached + 1

    @property
    def is_game(self) -> bool:
        """Tell a game without tags from a title, or other prose between games."""
        return bool(self.tags or (self.words and (self.numbered or self._starts_with_move)))

    @property
    def _starts_with_move(self) -> bool:
        return MOVE_SHAPE.fullmatch(self.words[0]) is not None


def read_games(path: Path, chess960: bool = False) -> Iterator[Entry]:
    """Stream every game of a file in bounded memory, the faulty ones included.

    A game of Chess960 counts as faulty unless it is asked for: trainers must not learn from it.
    """
    for number, text in enumerate(_split(path), 1):
        entry = _check(number, text)
        if not (chess960 or entry.fault) and "Variant" in entry.game.headers:
            entry = replace(entry, fault="it is Chess960, not standard chess", line=text.line)
        yield entry


def read_game(path: Path, number: int) -> chess.pgn.Game:
    """Game `number`, counted from 1, or a Problem that names game, move, cause and line."""
    return read_entry(path, number).checked(path)


def read_entry(path: Path, number: int) -> Entry:
    count = 0
    for count, text in enumerate(_split(path), 1):
        if count == number:
            return _check(number, text)
    if not count:
        raise Problem(f"{path} holds no game", "Give a PGN, EPD or FEN file.")
    raise Problem(f"{path} has no game {number}: its last is game {count}")


def movetext_of(path: Path, number: int) -> str:
    """The lines of game `number` less its tags, with the comments and variations in them."""
    starts = [text.line for text in itertools.islice(_split(path), number - 1, number + 1)]
    if not starts:
        return ""
    end = max(starts[0], starts[1] - 1) if starts[1:] else None
    text = "\n".join(itertools.islice(read_lines(path), starts[0] - 1, end))
    at = 0
    while tag := TAG.match(text, at):
        at = next((end.end() for end in TAG_END.finditer(text, tag.end()) if end[1]), len(text))
    return text[at:]


def move_label(board: chess.Board) -> str:
    """`12.` before White's twelfth move, `12...` before Black's."""
    return f"{board.fullmove_number}{'.' if board.turn else '...'}"


def position_fault(board: chess.Board) -> str | None:
    """Why a position cannot arise in chess. Castling and en passant marks are merely dropped."""
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    names = [str(flag.name).lower().replace("_", " ") for flag in board.status()]
    return f"impossible position ({', '.join(names)})" if names else None


def _split(path: Path) -> Iterator[_RawGame]:
    splitter = _Splitter()
    try:
        for line in read_lines(path):
            yield from splitter.feed(line)
    except Problem:
        yield from splitter.release()  # It has ended, whatever is wrong with the rest of the file.
        raise
    yield from splitter.finish()
    yield from splitter.release()


class _Splitter:
    """Splits lines into games, leaving out comments and variations.

    A game is held back until the next one's first move, which may show that it had not ended.
    """

    def __init__(self) -> None:
        self._text = _RawGame()
        self._held: _RawGame | None = None
        self._line = 0
        self._opened_at = 0  # The line of the comment or variation that is open.
        self._in_comment = False
        self._depth = 0
        self._after_blank = False

    def feed(self, line: str) -> Iterator[_RawGame]:
        self._line += 1
        if self._in_comment or not line.startswith(("%", "#", "//")):
            yield from self._feed_tokens(line.rstrip("\x00\x1a"))
        else:
            self._text.skipped_text = True
        self._after_blank = not line.strip()

    def finish(self) -> Iterator[_RawGame]:
        text, self._text = self._text, _RawGame()
        if self._in_comment or self._depth:
            what = "comment" if self._in_comment else "variation"
            text.fault = f"a {what} is never closed", self._opened_at
        self._in_comment, self._depth = False, 0
        if text.is_game:
            yield from self.release()
            self._held = text

    def release(self) -> Iterator[_RawGame]:
        held, self._held = self._held, None
        if held:
            yield held

    def _feed_tokens(self, line: str) -> Iterator[_RawGame]:
        at = 0
        while match := TOKEN.search(line, at):
            token, at = match[0], match.end()
            tag = TAG.match(line, match.start()) if token == "[" else None
            if tag and (not self._in_comment or (tag[1] == "Event" and TAG.match(line))):
                ends = (end.end() for end in TAG_END.finditer(line, tag.end()) if end[1])
                at = next(ends, len(line))
                yield from self._feed_tag(tag[1], line[match.start() : at])
            elif self._in_comment:
                self._feed_comment(token)
            elif token == ";":
                self._text.skipped_text = True
                break
            elif token in "{()":
                self._opened_at = self._opened_at if self._depth else self._line
                self._in_comment = token == "{"
                self._depth = max(0, self._depth + (token == "(") - (token == ")"))
            elif not self._depth:
                for word in _words(token):
                    yield from self._feed_word(word)

    def _feed_tag(self, name: str, tag: str) -> Iterator[_RawGame]:
        if self._text.words or self._in_comment or name in self._text.tags:
            yield from self.finish()
        text = self._text
        text.line = text.line or self._line
        if len(text.tags) < MOST_TAGS:
            text.tags[name] = tag
        if not tag.endswith("]") and re.search(r"\s1\.\s*[a-hN][a-h1-8]", tag):
            text.fault = f"its {name[:20]} tag is never closed", self._line

    def _feed_comment(self, token: str) -> None:
        text = self._text
        self._in_comment = token != "}"
        text.skipped_text = text.skipped_text or token == "{"
        if self._in_comment and not text.words:
            text.remark = f"{text.remark} {token}".lstrip()[:LONGEST_REMARK]

    def _feed_word(self, word: str) -> Iterator[_RawGame]:
        if word == "1." and self._text.words and (self._after_blank or not self._text.is_game):
            yield from self.finish()
        text = self._text
        text.line = text.line or self._line
        self._after_blank = False
        if word in RESULTS or word == "1/2":
            text.result = word if word in RESULTS else "1/2-1/2"
            yield from self.finish()
        elif NOT_A_MOVE.fullmatch(word):
            if number := NUMBER.fullmatch(word):
                text.numbers[len(text.words)] = int(number[1])
        elif len(text.words) < MOST_WORDS:
            text.words.append(word)
            text.lines.append(self._line)
            if self._held and len(text.words) == 1:
                if text.is_rest_of(self._held):
                    self._held.fault = "its moves go on after a result or a tag", self._line
                yield from self.release()
        else:
            text.fault = f"it has more than {MOST_WORDS:,} plies", self._line


def _words(token: str) -> list[str]:
    """A token in a keyboard's characters, and apart from a result that is stuck to it."""
    if not token.isascii():
        return [
            word
            for part in TOKEN.findall(token.translate(MOVE_TEXT))
            for word in _without_result(part)
        ]
    return _without_result(token)


def _without_result(token: str) -> list[str]:
    glued = GLUED_RESULT.fullmatch(token) if 3 < len(token) < 30 else None
    return list(glued.groups()) if glued else [token]


def _check(number: int, text: _RawGame) -> Entry:
    game = chess.pgn.Game()
    tags = "\n".join(_plain_tag(line) for line in text.tags.values())
    game.headers.update(chess.pgn.read_headers(io.StringIO(tags)) or {})
    game.headers.update({tag: printable(value) for tag, value in game.headers.items()})
    if text.result and game.headers["Result"] == "*":
        game.headers["Result"] = text.result
    line = text.line
    try:
        board = _start(game.headers, "FEN" in text.tags)
        lead = text.numbers.get(0, board.fullmove_number) - board.fullmove_number
        node: chess.pgn.GameNode = game
        for ply, word in enumerate(text.words):
            line = text.lines[ply]
            if text.skipped_text and text.numbers.get(ply, 0) > board.fullmove_number + lead:
                raise ValueError(f"move {move_label(board)} is missing, or is inside a comment")
            move = parse_move(board, word)
            board.push(move)
            node = node.add_variation(move)
        promised = game.headers.get("PlyCount", "")[:9]
        unended = not (text.result or text.fault)
        if unended and promised.isdecimal() and int(promised) > len(text.words):
            raise ValueError(f"it is cut short: {len(text.words)} of its {promised} plies")
    except ValueError as error:
        return Entry(number, game, printable(str(error)), line, text.remark)
    fault, line = text.fault or (None, text.line)
    return Entry(number, game, fault, line, text.remark)


def _plain_tag(line: str) -> str:
    """Straighten a tag's own quotes and spacing, and leave its value as it is."""
    line = TAG.sub(r'[\1 "', line, count=1).rstrip()
    return re.sub(r'["\u201d]\s*\]$', '"]', line)


def _start(headers: chess.pgn.Headers, has_fen: bool) -> chess.Board:
    variant = headers.get("Variant", "").strip().lower()
    is_chess960 = bool(CHESS960.fullmatch(variant))
    if not is_chess960 and variant not in STANDARD_VARIANTS:
        raise ValueError(f"it is {headers['Variant']}, not standard chess or Chess960")
    headers.pop("Variant", None)
    if not (has_fen or is_chess960 or "FEN" in headers):
        return chess.Board()
    fen = headers.get("FEN", "" if has_fen else chess.STARTING_FEN).translate(PLAIN)
    try:
        board = chess.Board(fen, chess960=True) if is_chess960 else board_in_file(fen)
    except ValueError as error:
        raise ValueError(f"bad FEN tag: {error}") from error
    if fault := position_fault(board):
        raise ValueError(f"its FEN tag is an {fault}")
    headers["FEN"] = board.fen()
    if board.chess960:
        headers["Variant"] = "Chess960"
    return board


def parse_move(board: chess.Board, word: str) -> chess.Move:
    """Exact SAN wins before case is ignored, as on the board. ValueError gives the cause."""
    san = word if word[-1].isdecimal() else SUFFIX.sub("", word, count=1)
    try:
        move = _parse_in_any_case(board, san)
    except chess.AmbiguousMoveError:
        cause = "more than one piece can make this move"
    except chess.IllegalMoveError:
        cause = "illegal move"
    except ValueError:
        cause = "not a move in English algebraic notation"
    else:
        if move:
            return move
        cause = "a null move cannot be played"
    raise ValueError(f"move {move_label(board)} {word[:20]}: {cause}")


def _parse_in_any_case(board: chess.Board, san: str) -> chess.Move:
    try:
        return board.parse_san(san.upper() if san.lower().startswith("o-o") else san)
    except (chess.InvalidMoveError, chess.IllegalMoveError) as error:
        fault: ValueError = error
    spellings = {san.capitalize()}
    if not FOREIGN_PIECE.match(san):
        spellings.add(san.lower())
    moves = set()
    for spelling in sorted(spellings - {san}):
        try:
            moves.add(board.parse_san(spelling))
        except chess.InvalidMoveError:
            pass
        except ValueError as error:
            fault = error
    if len(moves) == 1:
        return moves.pop()
    raise chess.AmbiguousMoveError(san) if moves else fault
