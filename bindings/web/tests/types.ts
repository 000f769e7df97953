// This only has to compile, against the installed package.
import { compile, type Out, type Sim } from "antics";

const sim: Sim = (await compile("machine M {}")).start(1);
export const cells: Int32Array = sim.positions(sim.spawn("M", [[1, 2], { job: "dig" }]));
export const range: [number, number] | undefined = sim.model().params()[0].range;
export const level: Sim = sim.model().startOn(1, [[[0, 0], "wall"]]);
export const answer = (out: Out) => out.type === "start" && sim.finish(out.task);
// @ts-expect-error A number is no name.
sim.spawn(3);
// @ts-expect-error Only some have a task.
sim.drain().map((out) => out.task);
