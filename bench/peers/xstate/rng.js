/** A counter through MurmurHash3's finaliser, since `Math.random` takes no seed. */
export class Rng {
  constructor(seed) {
    this.counter = Math.imul(seed, 0x2545f491);
  }

  share() {
    let bits = (this.counter = (this.counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.share() * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
  }
}
