//! Each kernel of the batch path gives what the scalar path does, on the values where they are most likely to differ.

use crate::harness::{engines, program, start, told};

const INTS: &str = "[0, 1, -1, 2, -7, 8, 255, 32767, 32768, -32768, -32769, 46341, 65535, 65536, \
                    1_000_000_007, 2147483647, -2147483647, -2147483647 - 1]";
const FLOATS: &str =
    "[0.0, -0.0, 1.0, -1.5, 0.1, 1e308, -1e308, 1e308 * 10, 5e-324, 2147483647.5, sqrt(-1.0)]";

/// Gives how many agents fault.
fn agree(text: &str, ticks: u32) -> usize {
    let program = program("kernels", text);
    let runs = engines().map(|options| {
        let mut sim = start(&program, 1, "", options);
        (0..ticks).for_each(|_| sim.tick());
        (sim.state_hash(), told(&mut sim))
    });
    assert!(runs.iter().all(|run| *run == runs[0]), "{text}");
    runs[0].1.len()
}

/// An agent for each pair of values works out an expression, and tests it.
fn faults_of(ty: &str, values: &str, expression: &str) -> usize {
    let text = format!(
        "world {{ start {{ for a in {values} {{ for b in {values} {{ spawn Sum(a, b) }} }} }} }}
        machine Sum(a: {ty}, b: {ty}) {{
          var shown = \"\"
          tick {{ if chance(0.7) {{ shown = \"{{{expression}}}\" }} }}
        }}"
    );
    agree(&text, 6)
}

#[test]
fn arithmetic_agrees_at_the_edges() {
    let comparisons =
        ["a == b", "a != b", "a < b", "a <= b", "if a > b { a } else { b }", "min(a, b)", "max(a, b)"];
    for expression in comparisons.into_iter().chain(["sign(a)"]) {
        assert_eq!([faults_of("int", INTS, expression), faults_of("float", FLOATS, expression)], [0; 2]);
    }
    for expression in
        ["a + b", "a - b", "a * b", "a // b", "a % b", "abs(a)", "a / b", "random(a..b)", "random(0..<b)"]
    {
        assert!(faults_of("int", INTS, expression) > 0, "{expression}");
    }
    for expression in
        ["a + b", "a - b", "a * b", "abs(a)", "sqrt(a)", "least n in [0, 1] by if n == 0 { a } else { b }"]
    {
        assert_eq!(faults_of("float", FLOATS, expression), 0);
    }
    assert!(["a / b", "int(a)"].into_iter().all(|expression| faults_of("float", FLOATS, expression) > 0));
    assert_eq!(faults_of("int", INTS, "a ticks + b ticks"), 0);
}

#[test]
fn steps_and_looks_agree_on_every_kind_of_grid() {
    let walls = [
        "",
        "border(wall)",
        "border(wall); tile_at(cell(0, 2)) = ground",
        "repeat 9 { place(wall, ground) }",
    ];
    for (wrap, walls) in ["", "wrap"].into_iter().flat_map(|wrap| walls.map(|walls| (wrap, walls))) {
        let text = format!(
            "world {{
              size 9, 6 {wrap}
              tile ground
              tile wall solid
              field depth: int
              start {{
                {walls}
                for c in cells {{ depth[c] = c.x * 100 - c.y - 400; repeat 3 {{ spawn Flea at c }} }}
              }}
            }}
            machine Flea {{
              var sights = 0
              tick {{
                let far = (any n in [1, 1, 1, 3, 9, 20, 2147483647]) ?? 0
                let way = cell(random(-1..1) * far, random(-1..1) * far)
                if far < 99 and open(pos + way) {{ sights += 1 }}
                if far < 99 {{ sights += depth[pos + way] + count(within(1.5, Flea)) }}
                if here == wall {{ sights += 7 }}
                if chance(0.8) {{ step(way) }}
              }}
            }}"
        );
        assert_eq!(agree(&text, 30), 0);
    }
}

#[test]
fn cells_that_a_loop_skips_count_as_its_passes() {
    let text = "world {
      size 1000, 1000
      tile ground
      tile moss
      tick { repeat 101 { for c in cells { if tile_at(c) == moss { print(c) } } } }
    }";
    let mut sim = start(&program("passes", text), 1, "", engines()[1]);
    sim.tick();
    assert!(matches!(&told(&mut sim)[..], [fault] if fault.contains("passes")));
}

#[test]
fn a_condition_that_is_tried_as_a_sieve_counts_once_towards_the_size_of_a_model() {
    let level = |n| {
        format!("fn f{n}() -> bool {{ for c in cells {{ if f{}() {{ return true }} }}; false }}\n", n + 1)
    };
    let levels: String = (0..24).map(level).collect();
    let text = format!("{levels}fn f24() -> bool {{ true }}\nworld {{ size 2, 2; start {{ print(f0()) }} }}");
    assert_eq!(agree(&text, 1), 1);
}
