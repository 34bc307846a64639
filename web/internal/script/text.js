// Joins text as a reader sees it: "<b>2</b> items left" is one line, not two.
import { tidy } from "./dom.js";
import { nowhere, union } from "./geometry.js";

/** @typedef {import('./tree.js').Item} Item */
/** @typedef {Item | Text} Piece */

/** @type {(piece: Piece) => piece is Text} */
const isText = (piece) => "nodeType" in piece;

/** @type {(piece: Piece) => string} */
const textOf = (piece) => (isText(piece) ? piece.data : piece.padded ? ` ${piece.text} ` : piece.text);

/** Markup inside a line that only styles its words. @type {(item: Item) => boolean} */
const onlyStyles = (item) =>
  item.display === "inline" &&
  item.role === "group" &&
  !item.control &&
  item.el.localName !== "label" &&
  item.children.every((child) => child.role === "image");

/** @param {Piece} piece */
export function boxOfPiece(piece) {
  if (!isText(piece)) return piece.box;
  const range = piece.ownerDocument.createRange();
  range.selectNodeContents(piece);
  return range.getBoundingClientRect();
}

/** The first text of a line, by which it can be scrolled to. @param {Piece[]} line */
function startOf(line) {
  const piece = line.find((each) => textOf(each).trim());
  return !piece || isText(piece)
    ? piece
    : (piece.el.ownerDocument.createTreeWalker(piece.el, NodeFilter.SHOW_TEXT).nextNode() ?? undefined);
}

/** @param {Piece[]} pieces */
function linesOf(pieces) {
  /** @type {Piece[][]} */
  const lines = [[]];
  for (const piece of pieces) {
    if (isText(piece) || piece.display.startsWith("inline")) lines[lines.length - 1].push(piece);
    else lines.push([piece], []);
  }
  return lines.filter((line) => line.length);
}

/** @param {Piece[]} line @returns {{words: string, items: Item[]}} */
function readLine(line) {
  const items = /** @type {Item[]} */ (line.filter((piece) => !isText(piece)));
  const loose = tidy(
    line
      .filter((piece) => isText(piece) || onlyStyles(piece))
      .map(textOf)
      .join(""),
  );
  if (!loose || (items.some((item) => item.control) && !/[\p{L}\p{N}]/u.test(loose))) return { words: "", items };
  const read = line.filter((piece) => isText(piece) || !piece.control || piece.display === "inline");
  return {
    words: tidy(read.map(textOf).join("")),
    items: items.flatMap((item) => (onlyStyles(item) && item.text.trim() && !item.id ? item.children : [item])),
  };
}

/**
 * Sets item's text, its own words and its children from what it holds.
 * @param {Item} item @param {Piece[]} pieces
 */
export function arrange(item, pieces) {
  item.text = pieces.map(textOf).join("");
  const lines = linesOf(pieces)
    .map((line) => ({ line, ...readLine(line) }))
    .filter(({ words, items }) => words || items.length);
  const alone = lines.length === 1;
  for (const { line, words, items } of lines) {
    if (words && !alone) {
      const box = line.map(boxOfPiece).reduce(union, nowhere);
      item.children.push({
        ...item,
        role: "text",
        id: "",
        control: false,
        part: true,
        start: startOf(line),
        area: item.inner,
        box,
        words,
        text: words,
        unseen: "",
        children: items,
      });
      continue;
    }
    item.words = words;
    for (const inner of items) item.children.push(inner);
  }
}
