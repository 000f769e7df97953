// The game round the guards, as in bench/rules/src/host.rs.

const [SIGHTS, SEEN_FOR, NOISES, HITS] = [1800, 60, 3000, 6000];
const SCATTER = 7919;
const [SHORTEST_WALK, WALK_LENGTHS] = [60, 120];

export const route = (x) => [
  { x, y: 0 },
  { x, y: 50 },
  { x: x + 50, y: 50 },
  { x: x + 50, y: 0 },
];

export class Host {
  #now = 1;
  #totals = { plays: 0, starts: 0, aborts: 0 };
  #walks = Array.from({ length: SHORTEST_WALK + WALK_LENGTHS }, () => []);

  play() {
    this.#totals.plays++;
  }

  abort() {
    this.#totals.aborts++;
  }

  /** It calls `finish` when the walk would end, even if it was aborted meanwhile. */
  moveTo(guard, goal, finish) {
    this.#totals.starts++;
    this.#walks[(this.#now + SHORTEST_WALK + (guard % WALK_LENGTHS)) % this.#walks.length].push(finish);
  }

  run(time, guards, tick, isCalm) {
    const [count, watching] = [guards.length, []];
    const atPhase = (period, phase, act) => {
      const first = (phase + period - (this.#now % period)) % period;
      for (let place = first; place < count; place += period) act(guards[(place * SCATTER) % count]);
    };
    time((now) => {
      this.#now = now;
      const at = { x: now / 3, y: 7.5 };
      while (watching[0]?.until <= now) watching.shift().guard.send({ type: "lose" });
      atPhase(SIGHTS, SIGHTS / 6, (guard) => {
        guard.send({ type: "see" });
        watching.push({ guard, until: now + SEEN_FOR });
      });
      for (const { guard } of watching) guard.send({ type: "playerAt", at });
      atPhase(NOISES, NOISES / 3, (guard) => guard.send({ type: "noise", at }));
      atPhase(HITS, HITS / 12, (guard) => guard.send({ type: "hit", damage: 1 }));
      for (const finish of this.#walks[now % this.#walks.length].splice(0)) finish();
      tick();
      return count;
    });
    const totals = { ...this.#totals, calm: guards.filter(isCalm).length };
    return Object.fromEntries(Object.entries(totals).map(([name, total]) => [name, total / count]));
  }
}
