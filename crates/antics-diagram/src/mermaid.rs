//! Machines as a Mermaid `stateDiagram-v2`, which Mermaid lays out in its own way.

use antics_compile::Program;
use antics_compile::program::MachineId;

use crate::MarkKind;
use crate::chart::{Chart, Link};

/// Each machine is a state that holds its own. Ids are made up, so that no name can be read as a keyword.
pub fn mermaid(program: &Program, machines: &[MachineId]) -> String {
    let mut out = String::from("stateDiagram-v2\n");
    for (index, &machine) in machines.iter().enumerate() {
        let chart = Chart::of(program.machine(machine), &program.source);
        let mut writer = Writer { out: &mut out, chart: &chart, index };
        writer.node(0);
        // Mermaid moves a state into the last block that names it, but not out to the top level.
        chart.links.iter().filter(|link| link.stub.is_none()).for_each(|link| writer.link(0, link));
    }
    out
}

/// Writes as an entity whatever Mermaid, its Markdown or its HTML could take for more than text.
fn escaped(text: &str) -> String {
    let (mut out, mut before) = (String::new(), ' ');
    for (at, c) in text.char_indices() {
        let is_inner =
            before.is_alphanumeric() && text[at + c.len_utf8()..].starts_with(char::is_alphanumeric);
        let is_plain = match c {
            // Anywhere in a line, `direction LR` is a statement.
            ' ' => at > 0 && before != ' ' && !text[..at].to_ascii_lowercase().ends_with("direction"),
            '_' | '.' => is_inner,
            '-' | '+' | '=' | ')' => at > 0 && !text[..at].bytes().all(|byte| byte.is_ascii_digit()),
            '(' | ',' | '/' | '?' | '!' | '\'' | '…' => true,
            _ => c.is_alphanumeric() && !matches!(c, 'ﬂ'),
        };
        match is_plain {
            true => out.push(c),
            false => out += &format!("#{};", if c == ' ' && before == ' ' { 160 } else { u32::from(c) }),
        }
        before = c;
    }
    out
}

struct Writer<'a> {
    out: &'a mut String,
    chart: &'a Chart,
    /// Which of the machines this is.
    index: usize,
}

impl Writer<'_> {
    fn put(&mut self, depth: usize, line: &str) {
        *self.out += &format!("{}{line}\n", "  ".repeat(depth + 1));
    }

    fn id(&self, node: usize) -> String {
        format!("m{}s{node}", self.index)
    }

    fn node(&mut self, index: usize) {
        let (node, id) = (&self.chart.nodes[index], self.id(index));
        let (depth, name) = (node.depth, escaped(&node.name));
        match node.mark {
            Some(MarkKind::Choice) => self.put(depth, &format!("state {id} <<choice>>")),
            Some(MarkKind::Fork) => self.put(depth, &format!("state {id} <<fork>>")),
            Some(_) => self.put(depth, &format!(r#"state "initial" as {id}"#)),
            None if node.children.is_empty() => {
                self.put(depth, &format!(r#"state "{name}" as {id}"#));
                if !node.lines.is_empty() {
                    let lines: Vec<_> = node.lines.iter().map(|line| escaped(&line.text.text)).collect();
                    self.put(depth, &format!("{id} : {}", lines.join("<br>")));
                }
            }
            None => {
                self.put(depth, &format!(r#"state "{name}" as {id} {{"#));
                for (number, &child) in node.children.iter().enumerate() {
                    if number > 0 && node.is_parallel && self.chart.nodes[child].is_region {
                        self.put(depth + 1, "--");
                    }
                    self.node(child);
                }
                self.put(depth, "}");
            }
        }
        if node.is_final {
            self.put(depth, &format!("{id} --> [*]"));
        }
        for (number, link) in self.chart.links.iter().enumerate().filter(|(_, link)| link.from == index) {
            let ends = match link.stub {
                None => continue,
                Some(MarkKind::Initial) => format!("[*] --> {id}"),
                Some(kind) => {
                    let word = if kind == MarkKind::Pop { "pop" } else { "despawn" };
                    self.put(depth, &format!(r#"state "({word})" as {id}_{number}"#));
                    format!("{id} --> {id}_{number}")
                }
            };
            self.arrow(depth, &ends, link);
        }
    }

    fn link(&mut self, depth: usize, link: &Link) {
        self.arrow(depth, &format!("{} --> {}", self.id(link.from), self.id(link.to)), link);
    }

    fn arrow(&mut self, depth: usize, ends: &str, link: &Link) {
        let lines: Vec<_> = link.labels[0].iter().map(|line| escaped(line)).collect();
        let colon = if lines.is_empty() { "" } else { " : " };
        self.put(depth, &format!("{ends}{colon}{}", lines.join("<br>")));
    }
}
