//! Machines in Graphviz's DOT language, which lays them out in its own way.

use antics_compile::Program;
use antics_compile::program::MachineId;

use crate::MarkKind;
use crate::chart::{Chart, Link, Node};
use crate::svg::{Colors, hex};

/// `colors` has the states of each of `machines`.
pub fn dot(program: &Program, machines: &[MachineId], colors: &Colors) -> String {
    let (paper, ink, faint_ink) = (hex(colors.paper), hex(colors.ink), hex(colors.faint_ink));
    let font = format!(r#"fontname=monospace, fontsize=11, fontcolor="{ink}""#);
    let mut out = format!(
        "digraph {{\n  graph [compound=true, labeljust=l, bgcolor=\"{paper}\", color=\"{faint_ink}\", {font}];\n  \
         node [shape=box, style=rounded, color=\"{ink}\", {font}];\n  edge [color=\"{ink}\", {font}];\n"
    );
    for (index, &machine) in machines.iter().enumerate() {
        let chart = Chart::of(program.machine(machine), &program.source);
        let mut writer = Writer { out: &mut out, chart: &chart, index, colors };
        writer.node(0);
        chart.links.iter().enumerate().for_each(|(number, link)| writer.link(number, link));
    }
    out + "}\n"
}

/// Graphviz reads entities even in plain strings.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn shape(kind: MarkKind) -> &'static str {
    match kind {
        MarkKind::Initial => "shape=point, width=0.12",
        MarkKind::Pop => r#"shape=circle, label="", width=0.14"#,
        MarkKind::Despawn => r#"shape=plain, label="✕""#,
        MarkKind::Choice => r#"shape=diamond, style=solid, label="", width=0.3, height=0.3"#,
        MarkKind::Fork => r#"style=filled, label="", width=0.16, height=0.16"#,
    }
}

struct Writer<'a> {
    out: &'a mut String,
    chart: &'a Chart,
    /// Which of the machines this is.
    index: usize,
    colors: &'a Colors,
}

impl Writer<'_> {
    fn put(&mut self, depth: usize, line: &str) {
        *self.out += &format!("{}{line}\n", "  ".repeat(depth + 1));
    }

    fn id(&self, node: usize) -> String {
        format!("m{}s{node}", self.index)
    }

    fn node(&mut self, index: usize) {
        let (node @ Node { depth, .. }, id) = (&self.chart.nodes[index], self.id(index));
        let mut label = escaped(&node.name);
        if !node.lines.is_empty() {
            label += "\\l";
            label.extend(node.lines.iter().map(|line| escaped(&line.text.text) + "\\l"));
        }
        let style = if node.is_region { "rounded,dashed" } else { "rounded" };
        if let Some(kind) = node.mark {
            self.put(*depth, &format!("{id} [{}];", shape(kind)));
        } else if node.children.is_empty() {
            let color = self.colors.states.get(self.index).and_then(|states| states.get(index));
            let (color, borders) = (hex(*color.unwrap_or(&self.colors.ink)), 1 + u8::from(node.is_final));
            let paint = format!(
                r#"style="{style},filled", color="{color}", fillcolor="{color}29", peripheries={borders}"#
            );
            self.put(*depth, &format!(r#"{id} [label="{label}", {paint}];"#));
        } else {
            self.put(*depth, &format!("subgraph cluster_{id} {{"));
            self.put(depth + 1, &format!(r#"graph [label="{label}", style="{style}"];"#));
            // An edge cannot end on a cluster, only on a node in it.
            let links = self.chart.links.iter().filter(|link| link.from == index || link.to == index);
            if links.clone().next().is_some() {
                let shows = links
                    .clone()
                    .any(|link| link.stub.is_none() && self.chart.common(link.from, link.to) == index);
                let look = if shows {
                    r#"shape=square, style=solid, label="", width=0.08"#
                } else {
                    "shape=point, style=invis"
                };
                self.put(depth + 1, &format!("{id} [{look}];"));
            }
            node.children.iter().for_each(|&child| self.node(child));
            self.put(*depth, "}");
        }
        for (number, link) in self.chart.links.iter().enumerate().filter(|(_, link)| link.from == index) {
            link.stub.iter().for_each(|&kind| self.put(*depth, &format!("{id}_{number} [{}];", shape(kind))));
        }
    }

    fn link(&mut self, number: usize, link: &Link) {
        let common = self.chart.common(link.from, link.to);
        let mut ends = [link.from, link.to].map(|node| self.id(node));
        let mark = link.stub.map(|kind| usize::from(kind != MarkKind::Initial));
        let lines: Vec<_> = link.labels[0].iter().map(|line| escaped(line)).collect();
        let mut settings = format!(r#"label="{}""#, lines.join("\\n"));
        for (end, (node, word)) in [(link.from, "ltail"), (link.to, "lhead")].into_iter().enumerate() {
            if mark == Some(end) {
                ends[end] += &format!("_{number}");
            } else if !self.chart.nodes[node].children.is_empty() && (mark.is_some() || node != common) {
                settings += &format!(", {word}=cluster_{}", ends[end]);
            }
        }
        let dashes = if link.arrow.is_dashed { ", style=dashed" } else { "" };
        self.put(0, &format!("{} -> {} [{settings}{dashes}];", ends[0], ends[1]));
    }
}
