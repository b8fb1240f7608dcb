"""FEN, SAN and typed moves, against python-chess and against what people really type."""

import json
import random
from pathlib import Path

import chess
import pytest

from mcuchess.sim.runtimes import run_script
from tests.rules.positions import random_positions

START = chess.STARTING_FEN
PROMOTING = "1r6/P6k/8/8/8/8/8/K2Q4 w - - 0 1"
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
EN_PASSANT = "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3"
PAWN_OR_BISHOP = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1"
TWO_KNIGHTS = "4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1"


def probe(cases, runtime=None):
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    output = run_script(Path(__file__).with_name("notation_probe.py"), runtime=runtime, stdin=lines)
    return [json.loads(line) for line in output.splitlines()]


TYPED = {
    START: {
        "e2e4": ("e2e4", "E2 E4", "e2-e4", "1. e4!", "1.e4", "e4", "E4", "Pe4", "e2 - e4", "e4?!"),
        "g1f3": ("Nf3", "nf3", "Ng1-f3", "NF3", "Ngf3", "N1f3", "g1f3", "1 . N f3"),
        "b2b4": ("b4", "B4", "b2b4", "B2B4", "B2-B4"),
        "b1c3": ("B1C3", "b1c3", "nc3"),
    },
    PROMOTING: {
        "a7a8n": ("a8=N", "a8N", "a7a8n", "a8n", "a7-a8=N", "a8(N)", "a8/N", "A7 A8 N"),
        "a7a8q": ("a7a8q", "a8=Q", "a8q"),
        "a7b8b": ("axb8=B", "ab8b", "a7xb8B", "a7b8b"),
    },
    CASTLING: {
        "e1g1": ("O-O", "0-0", "o-o", "OO", "00", "e1g1", "1. 0-0", "1.0-0+"),
        "e1c1": ("O-O-O", "0-0-0", "ooo", "e1c1"),
    },
    EN_PASSANT: {"e5d6": ("exd6 e.p.", "exd6", "exd6ep", "ed6", "e5xd6 E.P.", "3. e:d6")},
    PAWN_OR_BISHOP: {
        "b2c3": ("bxc3", "bc3", "b2c3", "B2C3"),
        "d2c3": ("Bxc3", "Bc3", "BXC3", "bd2c3"),
        "d2e3": ("be3",),
        "b2b4": ("B2B4", "b2b4"),
    },
    "4r2k/8/8/8/8/8/8/K7 b - - 0 1": {"e8g8": ("e8g8", "1... Rg8", "1...rg8")},
}

REFUSED = [
    ("4k3/8/8/8/8/8/P3r3/4K3 w - - 0 1", "a2a3", "illegal", "in check from the rook on e2"),
    ("4k3/4r3/8/8/8/8/4N3/4K3 w - - 0 1", "Nc3", "illegal", "your king would be in check"),
    (TWO_KNIGHTS, "Nd2", "ambiguous", "Nbd2 or Nfd2?"),
    (TWO_KNIGHTS, "Na8", "illegal", "no knight can go to a8"),
    (TWO_KNIGHTS, "Qd2", "illegal", "White has no queen"),
    (TWO_KNIGHTS, "Nad2", "illegal", "White has no knight on file a"),
    (TWO_KNIGHTS, "O-O", "illegal", "the king or the rook has moved"),
    (PROMOTING, "a7a8", "ambiguous", "a8=B, a8=N, a8=Q or a8=R?"),
    (PROMOTING, "a8=K", "illegal", "promotes to a queen, rook, bishop or knight"),
    (START, "e2e4q", "illegal", "only a pawn that reaches the last rank"),
    (START, "e3e4", "illegal", "there is no piece on e3"),
    (START, "b3b4", "illegal", "there is no piece on b3"),
    (START, "e7e5", "illegal", "the pawn on e7 is not White's"),
    (START, "e2e5", "illegal", "the pawn on e2 cannot go to e5"),
    (START, "exd3", "illegal", "nothing to capture"),
    (START, "Nd2", "illegal", "your own pawn on d2"),
    (START, "Bc4", "illegal", "the pawn on e2 is in the way of the bishop on f1"),
    (START, "O-O", "illegal", "the bishop on f1 is in the way"),
    (START, "e1c1", "illegal", "the queen on d1 is in the way"),
    ("4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", "illegal", "through check from the rook on f8"),
    ("4k1r1/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1", "illegal", "into check"),
    ("k3r3/8/8/8/8/8/8/4K2R w K - 0 1", "0-0", "illegal", "out of check"),
    ("4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1", "d5", "illegal", "no pawn on file d"),
    *[(START, text, "syntax", "help") for text in ("hello", "e9", "1.", "x", "2e4", "e2e4e5")],
]

IMPOSSIBLE = {
    "8/8/8/8/8/8/8/8 w - -": "White has 0 kings",
    "kk6/8/8/8/8/8/8/K7 w - -": "Black has 2 kings",
    "k7/8/8/8/8/8/K7 w - -": "8 ranks",
    "k8/8/8/8/8/8/8/K7 w - -": "rank 8 has 9 squares",
    "k7/44/8/8/8/8/8/K7 w - -": "rank 7 has an unexpected 4",
    "k7/8/8/8/8/8/8/K6X w - -": "unexpected X",
    "k6P/8/8/8/8/8/8/K7 w - -": "a pawn cannot stand on rank 8",
    "k7/8/8/8/8/P7/PPPPPPPP/K7 w - -": "more than eight pawns",
    "k7/8/8/8/8/8/PPPPPPPP/KQQ5 w - -": "more than eight pawns and promoted",
    "k7/8/8/8/8/8/8/K7 x - -": "w or b",
    "k7/8/8/8/8/8/8/K7 w K -": "king on e1 and a rook on h1",
    "4k3/8/8/8/8/8/8/4K2R w KK -": "castling must be",
    "k7/8/8/8/8/8/8/K7 w - e6": "no pawn can just have passed e6",
    "k7/8/8/8/4P3/8/8/K7 w - e3": "rank 6",
    "k7/8/8/8/8/8/8/K7 w - - -1 1": "halfmove clock",
    "k7/8/8/8/8/8/8/K7 w - - 0 99999999999999999999": "move number",
    "k7/8/8/8/8/8/8/K7 w": "a FEN has",
    "k7/8/8/8/8/8/8/R3K3 w - -": "Black is in check, but it is White's move",
    "kK6/8/8/8/8/8/8/8 w - -": "in check",
    "7k/8/8/8/8/1n6/2n5/K7 w - -": "checks at once",
    "3r3k/8/8/8/8/8/8/r2K3r w - -": "checks at once",
}


def test_moves_are_taken_as_people_type_them(runtime):
    cases = [(fen, move, texts) for fen, moves in TYPED.items() for move, texts in moves.items()]
    answers = probe([(fen, texts) for fen, _, texts in cases], runtime)
    for (_, move, texts), (_, understood) in zip(cases, answers, strict=True):
        assert dict(zip(texts, [each[0] for each in understood])) == dict.fromkeys(texts, move)


def test_a_refused_move_gets_the_reason():
    answers = probe([(fen, [text]) for fen, text, _, _ in REFUSED])
    for (_, text, code, reason), (_, [answer]) in zip(REFUSED, answers, strict=True):
        assert answer[0] == code and reason in answer[1], (text, answer)


def test_an_impossible_fen_gets_the_reason():
    answers = probe([(fen, []) for fen in IMPOSSIBLE])
    for (fen, reason), (answer, _) in zip(IMPOSSIBLE.items(), answers, strict=True):
        assert answer.startswith("fen ") and reason in answer, (fen, answer)


@pytest.mark.parametrize("tail", ["w - -", " w  -  - 0 0", "W - - 0"])
def test_a_short_or_loose_fen_is_completed(tail):
    assert probe([("k7/8/8/8/8/8/8/K7 " + tail, [])])[0][0] == "k7/8/8/8/8/8/8/K7 w - - 0 1"


def test_every_legal_move_is_read_and_written_as_python_chess_does():
    boards = list(random_positions(seed=1, count=120))
    boards.append(chess.Board("7k/8/8/8/Q1Q5/8/Q7/K7 w - - 0 1"))  # needs file, rank or both
    spellings = (chess.Board.san, chess.Board.lan, chess.Board.uci)
    cases = [(b.fen(), [spell(b, m) for m in b.legal_moves for spell in spellings]) for b in boards]
    for board, (written, understood) in zip(boards, probe(cases), strict=True):
        assert written == board.fen()
        assert understood == [[m.uci(), board.san(m)] for m in board.legal_moves for _ in spellings]


def test_any_text_is_a_legal_move_or_a_refusal():
    rng = random.Random(2)
    bits = [*"abcdefgh12345678" * 2, *"NBRQKPO0x-=. ", *chess.SQUARE_NAMES]
    boards = list(random_positions(seed=2, count=40))
    texts = [["".join(rng.choices(bits, k=rng.randint(1, 3))) for _ in range(100)] for _ in boards]
    answers = probe([(board.fen(), typed) for board, typed in zip(boards, texts)])
    seen = set()
    for board, typed, (_, understood) in zip(boards, texts, answers, strict=True):
        by_name = {board.san(move).rstrip("+#"): move.uci() for move in board.legal_moves}
        by_name |= {move.uci(): move.uci() for move in board.legal_moves}
        for text, (answer, _) in zip(typed, understood, strict=True):
            assert answer in (*by_name, "syntax", "illegal", "ambiguous")
            assert answer == by_name.get(text, answer)
            seen.add("move" if answer in by_name else answer)
    assert seen >= {"move", "syntax", "illegal"}


def test_a_mangled_fen_is_refused_or_read_as_python_chess_reads_it():
    rng, fens = random.Random(3), []
    for board in random_positions(seed=3, count=600):
        fen, at = board.fen(), rng.randrange(len(board.fen()))
        fens.append(fen[:at] + rng.choice([*"pnbrqkPNBRQK1289/ -wbe", ""]) + fen[at + 1 :])
    answers = [answer for answer, _ in probe([(fen, []) for fen in fens])]
    taken = [(fen, answer) for fen, answer in zip(fens, answers) if not answer.startswith("fen ")]
    assert 50 < len(taken) < 550
    for fen, answer in taken:
        reference = chess.Board(fen.replace(" B ", " b "))
        assert not reference.status() & ~chess.STATUS_IMPOSSIBLE_CHECK, fen
        assert answer == reference.fen()


@pytest.mark.slow
def test_the_public_suites_positions_are_taken(shared_data):
    files = [*shared_data.glob("perft/*.epd"), *shared_data.glob("epd/*")]
    lines = [
        line for file in files for line in file.read_text().splitlines() if line.count("/") >= 7
    ]
    fens = [" ".join(line.split(";")[0].split()[:4]) for line in lines]
    answers = probe([(fen, []) for fen in fens])
    assert len(fens) > 500
    assert [(fen, a) for fen, (a, _) in zip(fens, answers) if a.startswith("fen ")] == []
