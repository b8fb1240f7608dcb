"""A position and the lines that have been tried from it, as a tree and as PGN movetext."""

import itertools
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import chess

from mcuchess.formats.fen import board_in_file, board_of, fen_of
from mcuchess.formats.pgn import (
    MOVE_TEXT,
    NOT_A_MOVE,
    RESULTS,
    TOKEN,
    move_label,
    parse_move,
    position_fault,
)
from mcuchess.formats.textfile import printable
from mcuchess.game import Game
from mcuchess.problems import Problem

MOST_MOVES, MOST_NESTING, LONGEST_COMMENT = 5000, 30, 1000
SIGNS = {"$1": "!", "$2": "?", "$3": "!!", "$4": "??", "$5": "!?", "$6": "?!"}
NOTES = re.compile(r"\{([^}]*)\}?|;([^\n]*)|^%[^\n]*", re.MULTILINE)
EMBEDDED_COMMAND = re.compile(r"\[%[^\]]*\]")  # Clocks, scores and arrows, for programs.

# No two nodes have the same id, even after a restart, so a screen that lags cannot mean another.
_ids = itertools.count(time.time_ns() // 1000)


@dataclass(eq=False)
class Node:
    """A position, and the move that led to it. The first child is its main line."""

    fen: str
    parent: "Node | None" = None
    move: str = ""
    san: str = ""
    label: str = ""  # `12.` or `12...`
    sign: str = ""
    comment: str = ""
    children: list["Node"] = field(default_factory=list)
    id: int = field(default_factory=lambda: next(_ids))

    def path(self) -> list["Node"]:
        """From the root to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def line(self) -> list["Node"]:
        """This one, and its main line to the end."""
        nodes = [self]
        while nodes[-1].children:
            nodes.append(nodes[-1].children[0])
        return nodes

    def branches(self) -> list["Node"]:
        """The first move of each side line on the way here."""
        return [node for node in self.path() if node.parent and node.parent.children[0] is not node]

    def game(self) -> Game:
        _, *rest = nodes = self.path()
        moves, sans = tuple(node.move for node in rest), tuple(node.san for node in rest)
        return Game("chess", tuple(node.fen for node in nodes), moves, sans)


class Token(NamedTuple):
    """A word of the movetext."""

    kind: str  # `move`, `comment`, `(` or `)`.
    text: str = ""
    node: int = 0
    number: str = ""  # Where PGN writes one.
    sign: str = ""
    black: bool = False


class Tree:
    def __init__(self, start: str) -> None:
        self.root = Node(start)
        self._nodes = {self.root.id: self.root}

    def __len__(self) -> int:
        return len(self._nodes)

    def __contains__(self, id_: int) -> bool:
        return id_ in self._nodes

    def __getitem__(self, id_: int) -> Node:
        if id_ not in self._nodes:
            raise Problem("that position is no longer on the analysis board")
        return self._nodes[id_]

    def play(self, node: Node, text: str) -> Node:
        """A move in any notation that a file may have. One that is there already is followed."""
        board = board_of(node.fen)
        try:
            move = parse_move(board, text.translate(MOVE_TEXT) or "?")
        except ValueError as error:
            raise Problem(printable(str(error))) from error
        if known := next((child for child in node.children if child.move == move.uci()), None):
            return known
        if len(self._nodes) > MOST_MOVES:
            raise Problem(f"the analysis board holds {MOST_MOVES:,} moves: delete a line first")
        if node.children and len(node.branches()) >= MOST_NESTING:
            raise Problem(f"side lines go {MOST_NESTING} deep at most")
        label, san = move_label(board), board.san_and_push(move)
        child = Node(fen_of(board), node, move.uci(), san, label)
        node.children.append(child)
        self._nodes[child.id] = child
        return child

    def play_line(self, node: Node, moves: Iterable[str]) -> list[Node]:
        """All of the moves, or none. The answer starts with `node`."""
        nodes, before = [node], set(self._nodes)
        try:
            for move in moves:
                nodes.append(self.play(nodes[-1], move))
        except Problem:
            if first := next((one for one in nodes if one.id not in before), None):
                self.delete(first)
            raise
        return nodes

    def delete(self, node: Node) -> Node:
        """With all that follows it. Gives the position before."""
        if not node.parent:
            raise Problem("there is no move here to delete")
        node.parent.children.remove(node)
        gone = [node]
        while gone:
            gone += self._nodes.pop(gone.pop().id).children
        return node.parent

    def promote(self, node: Node) -> None:
        """Make the way to this position the main line."""
        for first in node.branches():
            assert first.parent
            first.parent.children.remove(first)
            first.parent.children.insert(0, first)

    def tokens(self) -> list[Token]:
        remark = [Token("comment", self.root.comment)] if self.root.comment else []
        return [*remark, *(_line(self.root.children[0]) if self.root.children else ())]

    def movetext(self) -> list[str]:
        """Its words, to be joined by spaces."""
        nags = {sign: f" {nag}" for nag, sign in SIGNS.items()} | {"": ""}
        forms = {"move": "{0} {1}{2}", "comment": "{{ {1} }}", "(": "(", ")": ")"}
        return [forms[t.kind].format(t.number, t.text, nags[t.sign]).strip() for t in self.tokens()]

    def read(self, movetext: str) -> list[str]:
        """Add one game's moves, side lines and comments. Gives why any line was cut short."""
        node: Node | None = self.root  # None in a line that has been given up.
        outer: list[Node | None] = []
        faults, fresh = [], False  # `fresh` before a side line's first move.
        for word in _words(movetext):
            if word == "(":
                outer.append(node)
                node, fresh = node and node.parent, True
            elif word == ")":
                node, fresh = outer.pop() if outer else node, False
            elif word in RESULTS and not outer:
                break
            elif not node or word in RESULTS:
                continue
            elif word.startswith("{"):
                if not fresh or not node.comment:
                    node.comment = tidy(f"{node.comment} {word[1:]}")
            elif NOT_A_MOVE.fullmatch(word):
                node.sign = SIGNS.get(word, word if word in SIGNS.values() else node.sign)
            else:
                try:
                    node, fresh = self.play(node, word), False
                    sign = word.removeprefix(word.rstrip("!?"))
                    node.sign = sign if sign in SIGNS.values() else node.sign
                except Problem as problem:
                    faults.append(problem.fault)
                    node = None
        return faults


def tidy(comment: str) -> str:
    """One line that cannot end its own braces."""
    plain = printable(EMBEDDED_COMMAND.sub("", comment[: 4 * LONGEST_COMMENT]))
    return " ".join(plain.replace("{", "(").replace("}", ")").split())[:LONGEST_COMMENT]


def _words(movetext: str) -> Iterator[str]:
    """A comment is one word, which starts with a brace."""
    at = 0
    for note in NOTES.finditer(movetext):
        yield from TOKEN.findall(movetext[at : note.start()].translate(MOVE_TEXT))
        yield "{" + (note[1] or note[2] or "")
        at = note.end()
    yield from TOKEN.findall(movetext[at:].translate(MOVE_TEXT))


def _line(first: Node) -> Iterator[Token]:
    numbered = True
    for node in first.line():
        assert node.parent
        black = node.label.endswith("...")
        number = node.label if numbered or not black else ""
        yield Token("move", node.san, node.id, number, node.sign, black)
        if node.comment:
            yield Token("comment", node.comment, node.id)
        main, *others = node.parent.children
        for other in others if node is main else ():
            yield from (Token("("), *_line(other), Token(")"))
        numbered = bool(node.comment or (others and node is main))


def start_of(fen: str) -> str:
    """A typed position, as the tree holds it."""
    try:
        board = board_in_file(" ".join(fen.translate(MOVE_TEXT).split())) if fen else chess.Board()
    except ValueError as error:
        raise Problem(f"that is not a FEN: {printable(str(error))[:200]}") from error
    if fault := position_fault(board):
        raise Problem(f"that is an {fault}")
    return fen_of(board)
