// A small picture of a position, for a list.

import { pieceUrl } from "../lib/board.js";
import { fill, h } from "../lib/dom.js";

export function drawPicture(element, fen, flipped) {
  const squares = [...fen.split(" ")[0].replace(/\d|\//g, (mark) => " ".repeat(Number(mark) || 0))];
  if (flipped) squares.reverse();
  const piece = (letter, at) =>
    letter !== " " &&
    h("img", {
      src: pieceUrl(letter),
      alt: "",
      style: { "--x": at % 8, "--y": Math.floor(at / 8) },
    });
  return fill(element, squares.map(piece));
}
