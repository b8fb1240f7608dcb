"""The board's `info` lines as UCI's."""

import chess.engine

from mcuchess.link import fields


def to_uci(line: str, show_wdl: bool, ply: int) -> str | None:
    """They differ in the name of the time, and in the speed and the chances."""
    head, pv, moves = line.partition(" pv ")
    told = fields(head.removeprefix("info ").replace("score ", ""))
    if not line.startswith("info ") or not {"ms", "nodes"} <= told.keys():
        return None
    speed = 1000 * int(told["nodes"]) // max(1, int(told["ms"]))
    head = head.replace(" ms ", f" nps {speed} time ")
    if show_wdl:
        mate = "mate" in told
        score = chess.engine.Mate(int(told["mate"])) if mate else chess.engine.Cp(int(told["cp"]))
        chances = score.wdl(model="sf12", ply=ply)
        head += f" wdl {chances.wins} {chances.draws} {chances.losses}"
    return head + pv + moves
