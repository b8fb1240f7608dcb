// The live game.

import { Board } from "../lib/board.js";
import { h } from "../lib/dom.js";
import { run } from "../lib/server.js";

export default function (root, { watch }) {
  const board = new Board({ onMove: (move) => run(move) });
  root.append(h(".with-board", board.element));
  watch("game", (game) => board.show(game.board));
}
