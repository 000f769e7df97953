import { assign, createActor, setup } from "xstate";
import { TickClock } from "./clock.js";

const [WIDTH, HEIGHT] = [40, 22];
const TICK = { type: "tick" };
const SIDES = [
  { dx: 1, dy: 0 },
  { dx: -1, dy: 0 },
  { dx: 0, dy: 1 },
  { dx: 0, dy: -1 },
];

/** Of sides that score alike, the first wins. */
const step = (score) =>
  assign(({ context }) => {
    const best = { x: context.x, y: context.y };
    let bestScore = -Infinity;
    for (const { dx, dy } of SIDES) {
      const x = context.x + dx;
      const y = context.y + dy;
      if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT) continue;
      const value = score(context.board, x, y);
      if (value <= bestScore) continue;
      bestScore = value;
      best.x = x;
      best.y = y;
    }
    return best;
  });

const distance = ({ target }, x, y) => Math.sqrt((x - target.x) ** 2 + (y - target.y) ** 2);

const dot = setup({
  actions: {
    chase: step((board, x, y) => -distance(board, x, y)),
    scatter: step((board) => board.rng.share()),
    flee: step(distance),
    growPatient: assign({ patience: 120 }),
  },
  delays: { patience: ({ context }) => context.patience },
}).createMachine({
  context: ({ input }) => ({ board: input, x: WIDTH / 2, y: HEIGHT / 2, patience: 90 }),
  initial: "chase",
  states: {
    chase: {
      after: { patience: { target: "scatter", actions: "growPatient" } },
      on: { tick: { actions: "chase" } },
    },
    scatter: { after: { 80: "flee" }, on: { tick: { actions: "scatter" } } },
    flee: { after: { 120: "chase" }, on: { tick: { actions: "flee" } } },
  },
});

const swing = (wave, span) => Math.trunc((wave * 0.5 + 0.5) * (span - 1));

export default function chase({ params, rng, time }) {
  const [board, clock] = [{ rng, phase: 0, target: { x: 2, y: 2 } }, new TickClock()];
  const dots = Array.from({ length: params.dots }, () => createActor(dot, { input: board, clock }).start());
  // The dots start on tick 0.
  clock.tick();
  time(() => {
    board.phase += 0.03;
    board.target = { x: swing(Math.sin(board.phase), WIDTH), y: swing(Math.cos(board.phase * 0.7), HEIGHT) };
    clock.tick();
    for (const actor of dots) actor.send(TICK);
    return dots.length;
  });
  const mean = (axis) =>
    dots.reduce((sum, actor) => sum + actor.getSnapshot().context[axis], 0) / dots.length;
  return { x: mean("x"), y: mean("y") };
}
