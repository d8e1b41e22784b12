// Plays the puzzles that data.py describes. Grids and rules are in the data, and none are here.
//
// A placement is {piece, orientation, option}, all indices, and a position is a list of them.
// The hand is {piece, orientation} for a piece chosen in the tray. It also has `at`, a point, while
// the piece hovers over the board, or `option` while it still lies there.

const $ = (id) => document.getElementById(id);
const { cell: CELL, puzzles } = JSON.parse($("data").textContent);
const STORAGE_KEY = `tiling:${$("data").dataset.key}`;
const SNAP = 0.8 * CELL; // from how far a piece is drawn into place
const TAP = 6; // pixels that a pointer may stray without dragging
const SMALLEST_CARD = 50; // pixels
const LARGEST_CARD = 150;
const REMEMBERED = 200; // changes that can be undone
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const saved = restore() ?? {
  current: 0,
  games: puzzles.map(() => ({ position: [], past: [], future: [] })),
};
let puzzle; // the current one
let game; // its position and history
let facing; // the orientation of each piece in the tray
let hand = null;
let press = null; // the pointer that is down on a piece
let wrong = null; // the option that a hint says to lift

function restore() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    return null; // storage is switched off
  }
}

function store() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
  } catch {
    // Storage is switched off or full, and the game goes on without it.
  }
}

// The rules

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const shapeOf = ({ piece, orientation }) => puzzle.pieces[piece].orientations[orientation];
const cellsOf = (option) => puzzle.options[option].filter((item) => item < puzzle.cells.length);

function least(things, measure) {
  return things.reduce((a, b) => (measure(b) < measure(a) ? b : a), things[0]);
}

function centreOf(option) {
  const centres = cellsOf(option).map((cell) => puzzle.cells[cell].centre);
  return [0, 1].map((axis) => centres.reduce((sum, c) => sum + c[axis], 0) / centres.length);
}

function copiesLeft(piece) {
  const placed = game.position.filter((placement) => placement.piece === piece);
  return (puzzle.pieces[piece].copies ?? Infinity) - placed.length;
}

/** Whether the position, with every cell that it leaves open, is an exact cover. */
function solves({ cells, options, open, quotas }, position) {
  const items = position.flatMap(({ option }) => options[option]);
  const covered = new Set(items);
  const openings = open.map((option) => options[option]).filter(([cell]) => !covered.has(cell));
  const uses = new Map();
  for (const item of [...items, ...openings.flat()]) uses.set(item, (uses.get(item) ?? 0) + 1);
  return [...cells.map(() => [1, 1]), ...quotas].every(([fewest, most], item) => {
    const used = uses.get(item) ?? 0;
    return fewest <= used && used <= most;
  });
}

/** The options in which the held piece, turned as it is, overlaps nothing. */
function freeOptions() {
  const covered = new Set(game.position.flatMap(({ option }) => cellsOf(option)));
  return shapeOf(hand).options.filter((option) => !cellsOf(option).some((c) => covered.has(c)));
}

/** The option that the hovering piece would drop into, if any. */
function landing(reach = SNAP) {
  const gap = (option) => distance(centreOf(option), hand.at);
  const options = hand?.at ? freeOptions().filter((option) => gap(option) < reach) : [];
  return least(options, gap);
}

// Moves

function change(position) {
  game.past = [...game.past, game.position].slice(-REMEMBERED);
  game.future = [];
  game.position = position;
}

function travel(from, to) {
  if (game[from].length === 0) return;
  game[to].push(game.position);
  game.position = game[from].pop();
  hand = null;
}

/** Takes the chosen piece off the board, to hover where it lay. */
function lift() {
  const { piece, orientation, option } = hand;
  if (option === undefined) return;
  change(game.position.filter((placement) => placement.option !== option));
  hand = { piece, orientation, at: centreOf(option), lifted: true };
}

function place(option) {
  const placement = { piece: hand.piece, orientation: hand.orientation, option };
  const position = [...game.position, placement];
  // To move a piece is one change, and to put it back is none.
  if (hand.lifted) game.position = game.past.pop();
  if (!game.position.some((other) => other.option === option)) change(position);
  hand = { ...(game.position.find((other) => other.option === option) ?? placement) };
}

function putAway() {
  if (!hand) return;
  lift();
  facing[hand.piece] = hand.orientation;
  hand = null;
}

/** Turns or flips the chosen piece. With `settle`, it drops into place if it then fits. */
function turn(move, settle) {
  if (!hand) return "Choose a piece first.";
  const orientation = shapeOf(hand).moves[move];
  if (orientation === undefined) return "This piece cannot do that.";
  lift();
  hand.orientation = orientation;
  hand.swing = move;
  facing[hand.piece] = orientation;
  const option = settle ? landing() : undefined;
  if (option !== undefined) place(option);
}

/** Moves the hovering piece to its next place on the board. Left and right visit them all. */
function step(right, down) {
  const [x, y] = hand.at;
  const places = shapeOf(hand).options.map(centreOf);
  const row = (at) => Math.round(at[1] - y);
  const ahead = places.filter((at) =>
    down ? row(at) * down > 0 : (row(at) || Math.round(at[0] - x)) * right > 0,
  );
  const aside = (at) => (down ? Math.abs(at[0] - x) : at[0] * right);
  hand.at = least(ahead, (at) => Math.abs(row(at)) * 1e6 + aside(at)) ?? hand.at;
}

/** Brings the piece to the nearest place on the board, for the arrow keys to go on from. */
function align(options = shapeOf(hand).options) {
  hand.at = least(options.map(centreOf), (at) => distance(at, hand.at)) ?? hand.at;
}

function hint() {
  if (!puzzle.hints) return;
  const answer = JSON.parse(atob(puzzle.hints));
  const stray = game.position.findLast(({ option }) => !answer.includes(option));
  hand = null;
  if (stray) {
    wrong = stray.option;
    return "Lift the ringed piece: it does not go there.";
  }
  const option = answer.find((each) => !game.position.some((other) => other.option === each));
  for (const [piece, { orientations }] of puzzle.pieces.entries()) {
    const orientation = orientations.findIndex(({ options }) => options.includes(option));
    if (orientation >= 0) {
      hand = { piece, orientation };
      place(option);
      return "This piece goes here.";
    }
  }
}

function open(index) {
  saved.current = index;
  puzzle = puzzles[index];
  game = saved.games[index];
  facing = puzzle.pieces.map(() => 0);
  hand = null;
  drawFloor();
  drawCards();
}

/** Carries out a move, which may return something to say, and shows and stores the result. */
function act(move) {
  wrong = null;
  const message = move();
  draw(message);
  store();
}

// Drawing

function svg(tag, attributes, ...children) {
  const element = document.createElementNS($("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function label(text, [x, y], attributes = {}) {
  const size = CELL * Math.min(0.4, 1.2 / [...text].length);
  return svg("text", { x, y, "font-size": size, ...attributes }, text);
}

function figure(shape, paint, name = "") {
  const parts = svg(
    "g",
    {},
    svg("path", { class: "edge", d: shape.outline }),
    svg("path", { class: "body", d: shape.outline }),
    svg("path", { class: "joints", d: shape.joints }),
    ...shape.dots.map(([cx, cy, fill]) => svg("circle", { class: "dot", cx, cy, fill, r: 8 })),
    label(name, shape.label, { style: `fill: ${paint.ink}` }),
  );
  return svg("g", { class: "piece", style: `color: ${paint.fill}` }, parts);
}

function pieceAt(placement, [x, y], option = 0) {
  const { paints } = puzzle.pieces[placement.piece];
  const element = figure(shapeOf(placement), paints[option % paints.length]);
  element.setAttribute("transform", `translate(${x} ${y})`);
  return element;
}

function drawFloor() {
  const tile = ({ outline, centre, optional, tint, label: text }) => {
    const path = svg("path", { class: optional ? "cell optional" : "cell", d: outline });
    if (tint) path.style.color = `color-mix(in srgb, ${tint} 60%, var(--floor))`;
    return svg("g", {}, path, label(text, centre));
  };
  const peg = ({ centre: [cx, cy] }) => svg("circle", { class: "peg", cx, cy, r: CELL / 4 });
  const [x, y, width, height] = puzzle.box;
  $("board").setAttribute("viewBox", [x - 6, y - 6, width + 12, height + 12].join(" "));
  $("board").parentNode.classList.toggle("wide", width > 2.5 * height);
  $("floor").replaceChildren(
    svg("g", { id: "cells" }, ...puzzle.cells.map(tile)),
    svg("g", { class: "blocked" }, ...puzzle.blocked.map((c) => (c.label ? tile(c) : peg(c)))),
    ...puzzle.givens.map(({ shape, paint }) => {
      const element = figure(shape, paint, "•");
      element.classList.add("given");
      return element;
    }),
  );
}

function drawCards() {
  const reach = puzzle.pieces
    .flatMap(({ orientations }) => orientations)
    .reduce((most, { box }) => Math.max(most, box[2], box[3]), 0);
  const side = reach + CELL / 2;
  const cards = puzzle.pieces.map((_, piece) => {
    const card = Object.assign(document.createElement("button"), { className: "card" });
    const picture = svg("svg", { viewBox: [-side / 2, -side / 2, side, side].join(" ") });
    card.append(picture, document.createElement("span"));
    card.dataset.piece = piece;
    return card;
  });
  $("tray").replaceChildren(...cards);
  fitCards();
}

function fitCards() {
  const { clientWidth, clientHeight, children, style, classList } = $("tray");
  const room = (size) => Math.floor((clientWidth - 1) / size) * Math.floor(clientHeight / size);
  let size = LARGEST_CARD;
  while (size > SMALLEST_CARD && room(size) < children.length) size -= 1;
  style.setProperty("--card-size", `${size}px`);
  classList.toggle("scrolls", room(size) < children.length);
}

function drawTray() {
  for (const [piece, card] of [...$("tray").children].entries()) {
    const { name, copies } = puzzle.pieces[piece];
    const chosen = hand?.piece === piece && hand.option === undefined;
    const left = copiesLeft(piece);
    const shown = { piece, orientation: facing[piece] };
    const [x, y, width, height] = shapeOf(shown).box;
    card.firstChild.replaceChildren(pieceAt(shown, [-x - width / 2, -y - height / 2]));
    card.lastChild.textContent = copies === 1 ? "" : `×${left === Infinity ? "∞" : left}`;
    card.disabled = left === 0;
    card.title = name;
    card.classList.toggle("taken", chosen && left === 1 && Boolean(hand.at));
    card.setAttribute("aria-label", `Piece ${name}`);
    card.setAttribute("aria-pressed", chosen);
  }
}

function drawPlaced() {
  const focused = document.activeElement?.dataset?.option;
  const pieces = game.position.map((placement, index) => {
    const { piece, option } = placement;
    const element = pieceAt(placement, centreOf(option), option);
    const where = cellsOf(option).map((cell) => puzzle.cells[cell].name);
    element.setAttribute("aria-label", `Piece ${puzzle.pieces[piece].name} on ${where.join(" ")}`);
    element.setAttribute("role", "button");
    element.setAttribute("tabindex", 0);
    element.dataset.option = option;
    element.style.setProperty("--order", index / game.position.length);
    element.classList.toggle("chosen", hand?.option === option);
    element.classList.toggle("wrong", wrong === option);
    return element;
  });
  $("placed").replaceChildren(...pieces);
  pieces.find((element) => element.dataset.option === focused)?.focus();
}

function drawHand() {
  const option = landing(press ? SNAP : 1);
  $("held").replaceChildren(...(hand?.at ? [pieceAt(hand, hand.at)] : []));
  $("held").classList.toggle("loose", option === undefined);
  $("shadow").replaceChildren(...(option === undefined ? [] : [pieceAt(hand, centreOf(option))]));
}

/** Shows the turn or flip that has just been made. */
function swing() {
  const { angle } = puzzle.pieces[hand.piece];
  const starts = { turn: `rotate(${-angle}deg)`, back: `rotate(${angle}deg)`, flip: "scaleX(-1)" };
  const holder = hand.at ? $("held") : $("tray").children[hand.piece];
  const frames = { transform: [starts[hand.swing] ?? "none", "none"] };
  if (!calm.matches) holder.querySelector(".piece > g").animate(frames, 140);
  hand.swing = null;
}

function advice() {
  if (hand?.at) return landing(1) === undefined ? "It does not fit there." : "It fits there.";
  if (puzzle.pieces.every((_, piece) => copiesLeft(piece) === 0)) {
    return "The wrong cells are open.";
  }
  return game.position.length > 0 ? "" : "Drag pieces onto the board. Tap one to turn it.";
}

function draw(message) {
  const solved = solves(puzzle, game.position) && !hand?.at;
  if (solved && !press && hand?.option !== undefined) hand = null;
  drawTray();
  drawPlaced();
  drawHand();
  if (hand?.swing) swing();
  document.body.classList.toggle("solved", solved);
  $("status").textContent = solved ? "Solved!" : (message ?? advice());
  for (const move of ["turn", "flip", "other"]) {
    $(move).hidden = !puzzle.pieces.some(({ orientations }) => move in orientations[0].moves);
    $(move).disabled = !hand || !(move in shapeOf(hand).moves);
  }
  $("undo").disabled = game.past.length === 0;
  $("redo").disabled = game.future.length === 0;
  $("clear").disabled = game.position.length === 0;
  $("hint").hidden = !puzzle.hints || solved;
  $("next").hidden = !solved || saved.current === puzzles.length - 1;
  $("puzzles").hidden = puzzles.length === 1;
  $("puzzles").replaceChildren(
    ...puzzles.map((each, index) => {
      const done = solves(each, saved.games[index].position) ? " ✓" : "";
      const text = `${index + 1} of ${puzzles.length}${each.level ? `: ${each.level}` : ""}${done}`;
      return new Option(text, index, false, index === saved.current);
    }),
  );
}

// The mouse and fingers

function pointIn(element, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM().inverse());
  return [x, y];
}

/** The hand that takes the piece which this element shows, if it shows one that may be taken. */
function handFor(element) {
  if (element.closest("#held")) return hand;
  const card = element.closest(".card:enabled");
  const piece = Number(card?.dataset.piece);
  if (card) return { piece, orientation: facing[piece] };
  const option = Number(element.closest("[data-option]")?.dataset.option);
  const placement = game.position.find((other) => other.option === option);
  return placement ? { ...placement } : null;
}

/** A tap on a bare cell puts the chosen piece there, if it can cover that cell as it is turned. */
function tapFloor(event) {
  const at = pointIn($("board"), event);
  const cell = least([...puzzle.cells.keys()], (each) => distance(puzzle.cells[each].centre, at));
  if (hand && hand.option === undefined && event.target.closest("#cells")) {
    const covering = freeOptions().filter((option) => cellsOf(option).includes(cell));
    if (covering.length === 0) return "It does not fit there.";
    return place(least(covering, (option) => distance(centreOf(option), at)));
  }
  hand = null;
  if (event.target.closest(".given")) return "That piece is given, and stays.";
}

function pointerDown(event) {
  if (press) return act(() => turn("turn")); // a second finger
  if (event.button !== 0) return;
  const taken = handFor(event.target);
  if (!taken) return act(() => tapFloor(event));
  const again = taken.piece === hand?.piece && taken.option === hand.option;
  const grip = pointIn(event.target.closest(".card, .piece").querySelector("g > g"), event);
  press = { id: event.pointerId, start: [event.clientX, event.clientY], grip, again };
  event.currentTarget.setPointerCapture(event.pointerId);
  act(() => {
    hand = taken;
  });
}

function pointerMove(event) {
  if (press?.id !== event.pointerId || !hand) return;
  if (!press.dragging && distance(press.start, [event.clientX, event.clientY]) < TAP) return;
  const [x, y] = pointIn($("board"), event);
  lift();
  hand.at = [x - press.grip[0], y - press.grip[1]];
  if (press.dragging) return drawHand();
  press.dragging = true;
  draw("");
}

function pointerUp(event) {
  if (press?.id !== event.pointerId) return;
  const { dragging, again } = press;
  press = null;
  act(() => {
    if (!hand || event.type === "pointercancel") return;
    if (!dragging) return again ? turn("turn", true) : undefined;
    const option = landing();
    if (option !== undefined) return place(option);
    // Over the board it hovers, to be turned until it fits.
    if (puzzle.cells.every(({ centre }) => distance(centre, hand.at) > CELL)) putAway();
  });
}

function rightClick(event) {
  event.preventDefault();
  if (event.button !== 2) return; // a long touch
  act(() => {
    if (!press) hand = handFor(event.target) ?? hand;
    return turn("flip", !press);
  });
}

// The keyboard

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TURNS = { r: "turn", e: "back", f: "flip", a: "other" };
const BUTTONS = {
  turn: () => turn("turn", true),
  flip: () => turn("flip", true),
  other: () => turn("other", true),
  undo: () => travel("past", "future"),
  redo: () => travel("future", "past"),
  hint,
  clear: () => {
    change([]);
    hand = null;
  },
  next: () => open(saved.current + 1),
};

/** Takes the piece that has the focus, and holds it over the board. */
function take(element) {
  hand = handFor(element);
  lift();
  if (!hand.at) {
    hand.at = puzzle.box.slice(0, 2);
    const free = freeOptions();
    align(free.length > 0 ? free : undefined);
  }
  $("board").focus();
}

function drop() {
  const option = landing(1);
  if (option !== undefined) place(option);
}

function moveFor({ key, target, ctrlKey, metaKey, shiftKey, altKey }) {
  const letter = key.toLowerCase();
  if (ctrlKey || metaKey) return letter === "z" && (shiftKey ? BUTTONS.redo : BUTTONS.undo);
  if (altKey || target === $("puzzles")) return null;
  const onPiece = target.matches(".card:enabled, [data-option]");
  const chooseFocused = () => {
    if (onPiece && !hand?.at) hand = handFor(target);
  };
  if (key === "Enter" || key === " ") {
    return onPiece ? () => take(target) : hand?.at && !target.closest("nav") && drop;
  }
  if (key in ARROWS) return hand?.at && (() => step(...ARROWS[key]));
  if (letter in TURNS) {
    return () => {
      chooseFocused();
      const message = turn(TURNS[letter]);
      if (hand?.at && !press) align();
      return message;
    };
  }
  if (["x", "delete", "backspace"].includes(letter) || (key === "Escape" && hand?.at)) {
    return () => {
      chooseFocused();
      putAway();
    };
  }
  return { u: BUTTONS.undo, y: BUTTONS.redo, i: hint }[letter];
}

function keyDown(event) {
  const move = moveFor(event);
  if (!move) return;
  event.preventDefault();
  act(move);
  const lost = [$("board"), document.body].includes(document.activeElement);
  if (hand?.at) $("board").focus();
  else if (lost) document.querySelector(".card:enabled, #next:not([hidden])")?.focus();
}

const main = $("board").parentNode;
main.addEventListener("pointerdown", pointerDown);
main.addEventListener("pointermove", pointerMove);
main.addEventListener("pointerup", pointerUp);
main.addEventListener("pointercancel", pointerUp);
main.addEventListener("contextmenu", rightClick);
// The focus is the keyboard's: left on a piece that was clicked, it would draw the keys to that one.
main.addEventListener("mousedown", (event) => {
  event.preventDefault();
  document.activeElement?.blur();
});
document.addEventListener("keydown", keyDown);
for (const [id, move] of Object.entries(BUTTONS)) $(id).addEventListener("click", () => act(move));
$("puzzles").addEventListener("change", ({ target }) => act(() => open(target.selectedIndex)));
act(() => open(saved.current));
new ResizeObserver(fitCards).observe($("tray"));
