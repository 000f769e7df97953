//! What a diagram says of a machine.

use antics_diagram::{Diagram, MarkKind};

use crate::models::{diagram, program};

/// A line for each arrow. `*` is a mark.
fn arrows(diagram: &Diagram) -> Vec<String> {
    let line = |arrow: &antics_diagram::Arrow| {
        let [from, to] = [arrow.rule.and(Some(arrow.from)), arrow.to]
            .map(|state| state.map_or("*", |state| &diagram.boxes[state.index()].name.text));
        let label: Vec<_> = arrow.label.iter().map(|line| &*line.text).collect();
        format!("{from} {} {to}: {}", if arrow.is_dashed { "..>" } else { "->" }, label.join(" "))
    };
    diagram.arrows.iter().map(line).collect()
}

#[test]
fn every_kind_of_arrow_is_shown() {
    let diagram = diagram(&program(
        "event hit
        machine M {
          on hit -> push Stun
          state A {
            after 1s -> pick { A by 1, P by 2 }
            after 2s -> X, Y
            after 3s -> resume P else P.L.X
            after 4s { despawn self }
          }
          parallel state P { state L { state X }; state R { state Y } }
          state Stun { after 5s -> pop }
        }",
    ));
    let expected = [
        "* -> A: ",
        "* -> X: ",
        "* -> Y: ",
        "M ..> Stun: on hit -> push",
        "A -> *: after 1s -> pick",
        "A -> A: by 1",
        "A -> P: by 2",
        "A -> *: after 2s",
        "A -> X: ",
        "A -> Y: ",
        "A ..> X: after 3s -> else",
        "A ..> P: after 3s -> resume",
        "A -> *: after 4s",
        "Stun ..> *: after 5s -> pop",
    ];
    assert_eq!(arrows(&diagram), expected);
    let count = |kind| diagram.marks.iter().filter(|mark| mark.kind == kind).count();
    let kinds = [MarkKind::Initial, MarkKind::Choice, MarkKind::Fork, MarkKind::Despawn, MarkKind::Pop];
    assert_eq!(kinds.map(count), [3, 1, 1, 1, 1]);
    let regions = diagram.boxes.iter().filter(|state| state.is_region).map(|state| &*state.name.text);
    assert_eq!(regions.collect::<Vec<_>>(), ["L", "R"]);
}

#[test]
fn a_box_lists_its_other_rules_and_its_steps_and_each_leads_to_its_source() {
    let text = "machine M {
      var n = 0
      state A {
        every 1s { n += 1 }
        do { wait 1s; repeat 2 { wait 2s } }
        on done -> A
      }
    }";
    let diagram = diagram(&program(text));
    let source = |span: antics_compile::Span| &text[span.start as usize..span.end as usize];
    let lines: Vec<_> =
        diagram.boxes[1].lines.iter().map(|line| (&*line.text.text, source(line.span))).collect();
    let expected = [
        ("every 1s { n += 1 }", "every 1s { n += 1 }"),
        ("do wait 1s", "wait 1s"),
        ("   repeat 2", "repeat 2 { wait 2s }"),
        ("    wait 2s", "wait 2s"),
    ];
    assert_eq!(lines, expected);
    assert_eq!(source(diagram.arrows[1].span), "on done -> A");
}

#[test]
fn a_part_is_shown_wherever_it_is_used() {
    let diagram = diagram(&program(
        "part Blink(span) { state On { after span -> Off }; state Off }
        machine M { state A = Blink(1s) { after 9s -> B }; state B = Blink(2s) }",
    ));
    assert_eq!(arrows(&diagram).iter().filter(|line| *line == "On -> Off: after span").count(), 2);
}

#[test]
fn a_long_label_is_cut_but_keeps_its_manner() {
    let condition = vec!["n > 1000"; 40].join(" and ");
    let text = format!(
        "machine M {{ var n = 0; state A {{ when {condition} -> push B }}; state B {{ after 1s -> pop }} }}"
    );
    let label = &diagram(&program(&text)).arrows[1].label;
    let lines: Vec<_> = label.iter().map(|line| &*line.text).collect();
    assert!(matches!(lines[..], [_, _, cut, "-> push"] if cut.ends_with('…')), "{lines:?}");
}
