// A guard gets no event for a tick: it wakes only for the host and for its own delays, which are in ticks.
import { assign, createActor, fromCallback, setup } from "xstate";
import { TickClock } from "./clock.js";
import { Host, route } from "./host.js";

const moveTo = fromCallback(({ input: { host, index, goal }, sendBack }) => {
  let isRunning = true;
  host.moveTo(index, goal, () => {
    if (!isRunning) return;
    isRunning = false;
    sendBack({ type: "arrived" });
  });
  return () => {
    if (isRunning) host.abort();
    isRunning = false;
  };
});

const walk = (goal) => ({
  src: "moveTo",
  input: ({ context }) => ({ host: context.host, index: context.index, goal: goal(context) }),
});

const calm = {
  type: "parallel",
  entry: assign({ stop: 0 }),
  on: { noise: { target: "search", actions: "noteClue" } },
  states: {
    legs: {
      initial: "patrol",
      states: {
        patrol: { invoke: walk((context) => context.route[context.stop]), on: { arrived: "rest" } },
        rest: { after: { rest: { target: "patrol", actions: "nextStop" } } },
      },
    },
    eyes: {
      initial: "idle",
      states: {
        idle: { always: { guard: "seesPlayer", target: "looking" } },
        // The tick of the first sight is the first of 18.
        looking: { after: { 17: "#hunt" }, on: { lose: { target: "idle", actions: "lose" } } },
      },
    },
  },
};

const search = {
  id: "search",
  initial: "approach",
  after: { 1: { guard: "seesPlayer", target: "hunt" } },
  on: {
    see: { target: "hunt", actions: "see" },
    noise: { target: "search", reenter: true, actions: "noteClue" },
  },
  states: {
    approach: {
      invoke: walk((context) => context.goal),
      after: { 480: "lookAround" },
      on: { arrived: "lookAround" },
    },
    lookAround: { entry: "play", after: { 121: "#guard.alive.calm" } },
  },
};

const aimAnew = { target: "pursue", reenter: true };

const hunt = {
  id: "hunt",
  type: "parallel",
  entry: ["play", assign({ goal: ({ context }) => context.playerAt })],
  states: {
    legs: {
      initial: "pursue",
      states: {
        pursue: { invoke: walk((context) => context.goal), after: { 30: aimAnew }, on: { arrived: aimAnew } },
      },
    },
    eyes: {
      initial: "seeing",
      states: {
        seeing: {
          on: {
            playerAt: { actions: assign(({ event }) => ({ playerAt: event.at, goal: event.at })) },
            lose: { target: "lost", actions: "lose" },
          },
        },
        lost: { after: { 179: "#search" }, on: { see: { target: "seeing", actions: "see" } } },
      },
    },
  },
};

const machine = setup({
  actors: { moveTo },
  guards: {
    seesPlayer: ({ context }) => context.seesPlayer,
    isFatal: ({ context, event }) => event.damage >= context.hp,
  },
  actions: {
    play: ({ context }) => context.host.play(),
    see: assign({ seesPlayer: true }),
    lose: assign({ seesPlayer: false }),
    notePlayer: assign({ playerAt: ({ event }) => event.at }),
    noteClue: assign({ goal: ({ event }) => event.at }),
    hurt: assign({ hp: ({ context, event }) => context.hp - event.damage }),
    nextStop: assign({ stop: ({ context }) => (context.stop + 1) % context.route.length }),
  },
  delays: { rest: ({ context }) => 60 + context.rng.below(121) },
}).createMachine({
  id: "guard",
  context: ({ input }) => ({
    ...input,
    hp: 30,
    seesPlayer: false,
    playerAt: { x: 0, y: 0 },
    stop: 0,
    goal: null,
  }),
  initial: "alive",
  states: {
    alive: {
      initial: "calm",
      on: {
        see: { actions: "see" },
        lose: { actions: "lose" },
        playerAt: { actions: "notePlayer" },
        hit: [{ guard: "isFatal", target: "dead", actions: "hurt" }, { actions: "hurt" }],
      },
      states: { calm, search, hunt },
    },
    dead: { entry: "play" },
  },
});

export default function guard({ params, rng, time }) {
  const [host, clock] = [new Host(), new TickClock()];
  // The first walks begin on tick 1.
  clock.tick();
  const recruit = (_, index) =>
    createActor(machine, { input: { host, rng, index, route: route(index) }, clock }).start();
  const guards = Array.from({ length: params.guards }, recruit);
  const isCalm = (actor) => actor.getSnapshot().matches({ alive: "calm" });
  return host.run(time, guards, () => clock.tick(), isCalm);
}
