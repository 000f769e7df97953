import { assign, createActor, setup } from "xstate";

const [GROUND, WALL, NEST, FOOD, WATER, POISON] = [0, 1, 2, 3, 4, 5];
const TICK = { type: "tick" };

/** A cell is an index into `tiles`. */
class Land {
  deliveries = 0;
  /** The living, with those in `born`. */
  ants = 0;
  born = [];

  constructor(params, rng) {
    const side = params.width;
    Object.assign(this, {
      side,
      rng,
      maxAnts: params.max_ants,
      tiles: new Uint8Array(side * side).fill(WALL),
    });
    for (let y = 1; y < side - 1; y++) this.tiles.fill(GROUND, y * side + 1, (y + 1) * side - 1);
    for (let nest = 0; nest < params.nests; nest++) {
      const home = this.place(NEST);
      for (let ant = 0; ant < params.first_ants; ant++) this.ants = this.born.push(home);
    }
    for (let food = 0; food < params.foods; food++) this.place(FOOD);
    for (let water = 0; water < params.waters; water++) this.place(WATER);
    for (let poison = 0; poison < params.poisons; poison++) this.place(POISON);
  }

  place(tile) {
    for (;;) {
      const cell = this.rng.below(this.tiles.length);
      if (this.tiles[cell] !== GROUND) continue;
      this.tiles[cell] = tile;
      return cell;
    }
  }

  consume(cell) {
    const used = this.tiles[cell];
    this.tiles[cell] = GROUND;
    this.place(used);
  }

  deliver(home) {
    this.deliveries++;
    if (this.ants >= this.maxAnts) return;
    this.ants++;
    this.born.push(home);
  }

  step(cell, dx, dy) {
    const next = cell + dy * this.side + dx;
    return this.tiles[next] === WALL ? cell : next;
  }

  wander(cell) {
    return this.step(cell, this.rng.below(3) - 1, this.rng.below(3) - 1);
  }

  head(cell, goal) {
    const { side } = this;
    const dy = Math.floor(goal / side) - Math.floor(cell / side);
    return this.step(cell, Math.sign((goal % side) - (cell % side)), Math.sign(dy));
  }
}

const isOn =
  (tile) =>
  ({ context }) =>
    context.land.tiles[context.cell] === tile;
// A state's own transitions come before its parent's, so this one is listed in each.
const poisoned = { guard: "isOnPoison", target: "dead", actions: "consume" };

const ant = setup({
  guards: { isOnPoison: isOn(POISON), isOnFood: isOn(FOOD), isOnNest: isOn(NEST), isOnWater: isOn(WATER) },
  actions: {
    consume: ({ context }) => context.land.consume(context.cell),
    deliver: ({ context }) => context.land.deliver(context.home),
    die: ({ context }) => context.land.ants--,
    wander: assign(({ context }) => ({ cell: context.land.wander(context.cell) })),
    headHome: assign(({ context }) => ({ cell: context.land.head(context.cell, context.home) })),
  },
}).createMachine({
  context: ({ input }) => input,
  initial: "forage",
  states: {
    forage: {
      on: {
        tick: [
          poisoned,
          { guard: "isOnFood", target: "goHome", actions: ["consume", "headHome"] },
          { actions: "wander" },
        ],
      },
    },
    goHome: {
      on: {
        tick: [
          poisoned,
          { guard: "isOnNest", target: "thirsty", actions: ["deliver", "wander"] },
          { actions: "headHome" },
        ],
      },
    },
    thirsty: {
      on: {
        tick: [
          poisoned,
          { guard: "isOnWater", target: "forage", actions: ["consume", "wander"] },
          { actions: "wander" },
        ],
      },
    },
    dead: { type: "final", entry: "die" },
  },
});

export default function colony({ params, rng, time }) {
  const land = new Land(params, rng);
  let ants = [];
  const hatch = () => {
    for (const home of land.born.splice(0))
      ants.push(createActor(ant, { input: { land, home, cell: home } }).start());
  };
  hatch();
  time(() => {
    for (const actor of ants) actor.send(TICK);
    hatch();
    if (ants.length > land.ants) ants = ants.filter((actor) => actor.getSnapshot().status === "active");
    return ants.length;
  });
  return { ants: ants.length, deliveries: land.deliveries };
}
