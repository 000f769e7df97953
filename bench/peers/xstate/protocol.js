// A contender's arguments and report, as in bench/rules/src/lib.rs.
import { Rng } from "./rng.js";

export function contend(models) {
  const [model, ticks, runs, ...pairs] = process.argv.slice(2);
  if (!runs || !Object.hasOwn(models, model)) {
    console.error("usage: MODEL TICKS RUNS [PARAM=VALUE]...");
    process.exit(2);
  }
  const params = Object.fromEntries(
    pairs.map((pair) => pair.split("=")).map(([name, value]) => [name, Number(value)]),
  );
  let [milliseconds, work] = [0, 0];
  // Each tick is given its number, from 1, and gives how many agents there are after it.
  const time = (tick) => {
    const [last, began] = [Number(ticks), performance.now()];
    for (let now = 1; now <= last; now++) work += tick(now);
    milliseconds += performance.now() - began;
  };
  const sums = {};
  for (let seed = 1; seed <= Number(runs); seed++) {
    const statistics = models[model]({ params, ticks: Number(ticks), rng: new Rng(seed), time });
    for (const [name, value] of Object.entries(statistics)) sums[name] = (sums[name] ?? 0) + value;
  }
  const means = Object.keys(sums)
    .sort()
    .map((name) => `${name}=${(sums[name] / Number(runs)).toFixed(6)}`);
  console.log(((milliseconds * 1e6) / work).toFixed(3), ...means);
}
