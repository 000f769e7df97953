/** A clock for `after` that counts ticks. XState's `SimulatedClock` sorts all its timers at every step. */
export class TickClock {
  /** The tick that is running, or between ticks the next. */
  now = 0;
  #due = new Map();

  setTimeout(callback, ticks) {
    const [timer, at] = [{ callback }, this.now + ticks];
    if (!this.#due.has(at)) this.#due.set(at, []);
    this.#due.get(at).push(timer);
    return timer;
  }

  clearTimeout(timer) {
    timer.callback = undefined;
  }

  tick() {
    for (const timer of this.#due.get(this.now) ?? []) timer.callback?.();
    this.#due.delete(this.now++);
  }
}
