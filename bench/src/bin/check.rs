//! Times all that `antics check` does to a model, on generated ones of several shapes and sizes.

use std::hint::black_box;
use std::time::Instant;

use antics_compile::{NoSources, Source, compile};

const SIZES: [usize; 2] = [5_000, 50_000];
const ROUNDS: usize = 11;

const SHARED: &str = "event noise(at: vec2)
event hit(damage: int)
param patience = 2s in 0s..9s
";

const SENSES: &str = "  input sees_player = false
  input player_at = vec2(0, 0)
  command play(clip: text)
  task move_to(goal: vec2, speed: float)
  var hp = 30
  on hit(damage) { hp -= damage }
";

/// A guard's states, whose names end in `n`. It is left for `next`.
fn duty(n: usize, next: &str) -> String {
    format!(
        "  state Duty{n} {{
    var alarms = 0
    when hp <= 0 or alarms > {n} -> {next}

    state Calm{n} {{
      when sees_player for 0.3s -> Hunt{n}
      on noise(at) -> Search{n}(at) {{ alarms += 1 }}
      every 1s..3s {{ hp = min(hp + 1, 30) }}
    }}
    state Search{n}(clue: vec2) {{
      when sees_player -> Hunt{n}
      on done -> Calm{n}
      do {{
        try {{ timeout 8s {{ move_to(clue, 90) }} }}
        play(\"look_around\")
        wait patience
      }}
    }}
    state Hunt{n} {{
      var last_seen = player_at
      when not sees_player for 3s -> Search{n}(last_seen)
      enter {{ play(\"shout\") }}
      tick {{ if sees_player {{ last_seen = player_at }} }}
    }}
  }}
"
    )
}

/// As many pieces as come to that many lines. Each is given its number, and how many there are.
fn filled(lines: usize, piece: impl Fn(usize, usize) -> String) -> String {
    let count = lines.div_ceil(piece(0, 1).lines().count());
    (0..count).map(|n| piece(n, count)).collect()
}

fn many_machines(lines: usize) -> String {
    filled(lines, |n, _| format!("machine Guard{n} {{\n{SENSES}{}  final state Dead\n}}\n", duty(n, "Dead")))
}

fn one_machine(lines: usize) -> String {
    let duties = filled(lines, |n, count| duty(n, &format!("Duty{}", (n + 1) % count)));
    format!("machine Guard {{\n{SENSES}{duties}}}\n")
}

/// A dialogue: one state with a rule for each thing that can be said, and a state for each answer.
fn many_rules(lines: usize) -> String {
    let rules = |n, _| {
        format!(
            "    when topic == {n} and hp > 5 -> Answer{n}
    on noise(at) if at.x == {n} -> Answer{n}
    on hit(damage) if damage == {n} {{ play(\"wince\") }}
    after {} ticks if sees_player {{ hp += 1 }}\n",
            n + 1
        )
    };
    let (asked, count) = (filled(lines * 4 / 5, rules), (lines * 4 / 5).div_ceil(4));
    let answers: String =
        (0..count).map(|n| format!("  state Answer{n} {{ after patience -> Listen }}\n")).collect();
    let walk = "do { try { move_to(player_at, 60) } }";
    format!(
        "machine Sage {{\n{SENSES}  input topic = 0\n  state Listen {{\n{asked}    {walk}\n  }}\n{answers}}}\n"
    )
}

/// The median, in milliseconds.
fn time(text: &str) -> f64 {
    let round = |_| {
        let began = Instant::now();
        let compiled = compile(&Source::decode("generated.antics", black_box(text.as_bytes())), &NoSources);
        assert_eq!(compiled.diagnostics.first(), None);
        drop(compiled);
        began.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..ROUNDS).map(round).collect();
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

type Shape = fn(usize) -> String;

fn main() {
    let shapes: [(&str, Shape); 3] = [
        ("Many machines", many_machines),
        ("One machine", one_machine),
        ("Many rules in a state", many_rules),
    ];
    println!("| Shape | 5,000 lines, ms | 50,000 lines, ms | Ratio |\n|---|---|---|---|");
    for (name, shape) in shapes {
        let [small, large] = SIZES.map(|lines| time(&format!("{SHARED}{}", shape(lines))));
        println!("| {name} | {small:.1} | {large:.0} | {:.1} |", large / small);
    }
}
