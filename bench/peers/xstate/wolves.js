import { assign, createActor, enqueueActions, setup } from "xstate";

const REGROWTH = 15;
const [TURN, WANDER, EATEN] = [{ type: "turn" }, { type: "wander" }, { type: "eaten" }];
const AROUND = [-1, 0, 1]
  .flatMap((dy) => [-1, 0, 1].map((dx) => ({ dx, dy })))
  .filter(({ dx, dy }) => dx || dy);
const SHEEP = { meal: 6, births: 0.1, eat: (meadow, cell) => meadow.graze(cell) };
const WOLF = { meal: 15, births: 0.08, eat: (meadow, cell) => meadow.hunt(cell) };

const isAlive = (actor) => actor.getSnapshot().status === "active";

/** A cell is an index into `grownAt`, which holds the tick from which it has grass. */
class Meadow {
  now = 0;
  animals = [];
  /** The sheep on each cell that has any. */
  flocks = new Map();

  constructor(side, rng) {
    const grownAt = Uint32Array.from({ length: side * side }, () =>
      rng.share() < 0.5 ? 1 + rng.below(REGROWTH) : 0,
    );
    Object.assign(this, { side, rng, grownAt });
  }

  spawn(kind, cell, energy) {
    const actor = createActor(animal, { input: { meadow: this, kind, cell, energy } }).start();
    this.animals.push(actor);
    if (kind === SHEEP) this.addSheep(cell, actor);
  }

  addSheep(cell, actor) {
    if (this.flocks.has(cell)) this.flocks.get(cell).push(actor);
    else this.flocks.set(cell, [actor]);
  }

  graze(cell) {
    if (this.grownAt[cell] > this.now) return false;
    this.grownAt[cell] = this.now + REGROWTH;
    return true;
  }

  hunt(cell) {
    const flock = this.flocks.get(cell)?.filter(isAlive);
    if (!flock?.length) return false;
    this.rng.pick(flock).send(EATEN);
    return true;
  }

  wander(cell) {
    const { side } = this;
    const { dx, dy } = this.rng.pick(AROUND);
    return ((Math.floor(cell / side) + dy + side) % side) * side + ((cell + dx + side) % side);
  }
}

const animal = setup({
  actions: {
    // One action for the whole turn, since a state for each of its stages would make a snapshot for each.
    takeTurn: enqueueActions(({ context, enqueue }) => {
      const { meadow, kind, cell } = context;
      let energy = context.energy + (kind.eat(meadow, cell) ? kind.meal : 0);
      if (energy < 0) return enqueue.raise({ type: "starved" });
      if (meadow.rng.share() < kind.births) {
        energy /= 2;
        enqueue(() => meadow.spawn(kind, cell, energy));
      }
      if (energy !== context.energy) enqueue.assign({ energy });
    }),
    wander: assign(({ context }) => ({
      cell: context.meadow.wander(context.cell),
      energy: context.energy - 1,
    })),
  },
}).createMachine({
  context: ({ input }) => input,
  initial: "alive",
  states: {
    alive: {
      on: {
        turn: { actions: "takeTurn" },
        starved: "dead",
        wander: { actions: "wander" },
        eaten: "dead",
      },
    },
    dead: { type: "final" },
  },
});

export default function wolves({ params, ticks, rng, time }) {
  const meadow = new Meadow(params.side, rng);
  const populate = (kind, count) => {
    for (let made = 0; made < count; made++)
      meadow.spawn(kind, rng.below(params.side ** 2), 1 + rng.below(2 * kind.meal));
  };
  populate(SHEEP, params.first_sheep);
  populate(WOLF, params.first_wolves);
  let [sheepTicks, wolfTicks] = [0, 0];
  time((now) => {
    meadow.now = now;
    rng.shuffle(meadow.animals);
    // The newborn take no turn.
    for (const actor of meadow.animals.slice()) if (isAlive(actor)) actor.send(TURN);
    meadow.animals = meadow.animals.filter(isAlive);
    meadow.flocks.clear();
    for (const actor of meadow.animals) {
      actor.send(WANDER);
      const { kind, cell } = actor.getSnapshot().context;
      if (kind === WOLF) {
        wolfTicks++;
      } else {
        sheepTicks++;
        meadow.addSheep(cell, actor);
      }
    }
    return meadow.animals.length;
  });
  return { sheep: sheepTicks / ticks, wolves: wolfTicks / ticks };
}
