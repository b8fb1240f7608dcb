"""The words for the replies that programs read."""

from protocol.facts import (
    BENCH,
    BENCH_NEEDS_HASH,
    BENCH_STOPPED,
    BEST,
    BEST_AND_REPLY,
    FEN,
    FULL_INFO,
    HEAP,
    HINT,
    HISTORY,
    LEASE_ENDED,
    LEGAL_MOVES,
    MODE,
    NO_CLOCKS,
    PERFT,
    PERFT_STOPPED,
    SOLVED,
    START_POSITION,
    STATE,
)


def _state(
    mode: str,
    person: str,
    side: int,
    plies: int,
    result: tuple[str, str] | None,
    level: int,
    profile: str,
    elo: int,
    online: list[str] | None,
    game_id: str,
) -> str:
    text = "state mode %s person %s turn %s plies %d result %s demo %s level %d profile %s" % (
        mode,
        person,
        ("white", "black")[side],
        plies,
        "%s reason %s" % result if result else "*",
        "on" if person == "demo" else "off",
        level,
        profile,
    )
    text += " elo %d" % elo if elo else ""
    text += " online %s label %s" % tuple(online) if online else ""
    return text + " id " + (game_id or "-")


def _full_info(
    depth: int, score: int, mate: int, nodes: int, ms: int, pv: list[str], *more: int
) -> str:
    furthest, in_use, rank = more
    kind, place = "mate" if mate else "cp", " multipv %d" % rank if rank else ""
    fields = depth, kind, mate or score, nodes, ms, furthest, in_use, place, " ".join(pv)
    return "info depth %d score %s %d nodes %d ms %d seldepth %d hashfull %d%s pv %s" % fields


SENTENCES = {
    FULL_INFO: _full_info,
    FEN: "fen %s",
    LEGAL_MOVES: "moves",
    HISTORY: "history",
    LEASE_ENDED: "event lease off",
    NO_CLOCKS: "clock off",
    STATE: _state,
    START_POSITION: "start %s",
    MODE: "mode %s",
    HINT: "hint %s %s",
    BEST: "best %s %s",
    BEST_AND_REPLY: "best %s %s ponder %s",
    SOLVED: "solve %s",
    PERFT: "perft %d",
    PERFT_STOPPED: "note stopped before the count was complete",
    BENCH: "bench nodes %d ms %d nps %d",
    BENCH_STOPPED: "note stopped before the benchmark was complete",
    BENCH_NEEDS_HASH: "memory bench needs a hash table of %d KB",
    HEAP: "memory used %d free %d spare %d",
}
