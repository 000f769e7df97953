import { assign, createActor, setup } from "xstate";

const [VACANT, DENSITY, WISH] = [0, 0.8, 0.4];
const TICK = { type: "tick" };

/** A home is an index into `groups`. */
class Town {
  moves = 0;

  constructor(side, rng) {
    const groups = Uint8Array.from({ length: side * side }, () =>
      rng.share() < DENSITY ? 1 + rng.below(2) : VACANT,
    );
    Object.assign(this, { side, rng, groups, hasRoom: groups.includes(VACANT) });
  }

  homes() {
    return [...this.groups.keys()].filter((home) => this.groups[home] !== VACANT);
  }

  /** The share of the eight neighbours who are of the same group; 0 with no neighbours. */
  likeness(home) {
    const { side, groups } = this;
    const homeX = home % side;
    const homeY = (home - homeX) / side;
    // It will count itself.
    let like = -1;
    let all = -1;
    for (let y = Math.max(homeY - 1, 0); y < Math.min(homeY + 2, side); y++) {
      for (let x = Math.max(homeX - 1, 0); x < Math.min(homeX + 2, side); x++) {
        if (groups[y * side + x] !== VACANT) all++;
        if (groups[y * side + x] === groups[home]) like++;
      }
    }
    return all > 0 ? like / all : 0;
  }

  rehouse(home) {
    while (this.hasRoom) {
      const next = this.rng.below(this.groups.length);
      if (this.groups[next] !== VACANT) continue;
      this.groups[next] = this.groups[home];
      this.groups[home] = VACANT;
      return next;
    }
    return home;
  }
}

const person = setup({
  guards: { isUnhappy: ({ context }) => context.town.likeness(context.home) < WISH },
  actions: {
    countMove: ({ context }) => context.town.moves++,
    move: assign(({ context }) => ({ home: context.town.rehouse(context.home) })),
  },
}).createMachine({
  context: ({ input }) => input,
  initial: "settled",
  states: {
    settled: { on: { tick: { guard: "isUnhappy", target: "leaving" } } },
    leaving: { entry: "countMove", on: { tick: { target: "settled", actions: "move" } } },
  },
});

export default function schelling({ params, rng, time }) {
  const town = new Town(params.side, rng);
  const people = town.homes().map((home) => createActor(person, { input: { town, home } }).start());
  time(() => {
    // All judge the town before anyone moves.
    const movers = [];
    for (const actor of people) {
      if (actor.getSnapshot().value === "leaving") movers.push(actor);
      else actor.send(TICK);
    }
    rng.shuffle(movers);
    for (const actor of movers) actor.send(TICK);
    return people.length;
  });
  const total = town.homes().reduce((sum, home) => sum + town.likeness(home), 0);
  return { moves: town.moves, likeness: total / Math.max(people.length, 1) };
}
