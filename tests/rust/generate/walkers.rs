//! Crowds that walk over a changing map, which is large enough for searches, fields and far detours all to be used.

use fastrand::Rng;

/// Its metric asks for paths, so reading it changes what the sim has cached.
pub fn model(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let [width, height] = [0; 2].map(|_| rng.u32(60..100));
    let mut maybe = |text| if rng.bool() { text } else { "" };
    let [wrap, moves, solid, digs] =
        ["wrap", "moves 4", "solid", "if chance(0.02) { tile_at(pos) = mud }"].map(&mut maybe);
    let (walls, mud) = (rng.u32(..width * height / 3), rng.u32(..900));
    let (cost, homes, walkers) = (["0.5", "1", "3"][rng.usize(..3)], rng.u32(1..12), rng.u32(30..90));
    let (period, within) = (rng.u32(1..9), rng.u32(..3));
    format!(
        "world {{
          size {width}, {height} {wrap}
          {moves}
          tile ground
          tile wall solid opaque
          tile mud cost {cost}
          var meeting = cell(0, 0)
          var homes: list<cell>
          start {{
            repeat {walls} {{ place(wall, ground) }}
            repeat {mud} {{ place(mud, ground) }}
            repeat {homes} {{ homes.append(place(ground, ground)) }}
            for i in 0..<{walkers} {{ spawn Walker at cell(20 + i % 10, 20 + i // 10) }}
          }}
          every {period} ticks {{ place(wall, ground); tile_at(cell(random(15..35), random(15..35))) = ground }}
        }}
        machine Walker {solid} {{
          var met = 0
          state Out {{
            on done, fail -> Out
            when count(within(1, Walker)) > 2 and chance(0.3) {{
              step(any way in around)
              if let other = least other in within(3, Walker) by other.met {{ world.meeting = other.pos }}
            }}
            tick {{ met += count(within(4, Walker.Out)); {digs} }}
            do {{ walk_to(any home in world.homes, within: {within}) }}
          }}
        }}
        metric far = sum home in world.homes by path_cost(cell(0, 0), home) ?? 0
        metric spread = sum walker in Walker by distance(walker, cell(25, 23))"
    )
}
