//! Rules and steps in the model's own words.

use std::collections::BTreeMap;

use antics_compile::program::{Rule, State};
use antics_compile::{Span, on_one_line};
use antics_syntax::{Kind, Node, Tree};

use crate::text::shortened;
use crate::{Line, Text};

/// The columns of a line in a box.
const LINE_WIDTH: usize = 30;
const MOST_STEPS: usize = 9;

pub struct Wording<'a> {
    text: &'a str,
    /// The rules and `do` blocks, by where they start.
    nodes: BTreeMap<u32, Node<'a>>,
}

pub fn line(text: &str, span: Span) -> Line {
    Line { text: Text { text: shortened(text, LINE_WIDTH), ..Text::default() }, span, rule: None }
}

/// Puts one line in place of those that there is no room for.
pub fn cut(lines: &mut Vec<Line>, most: usize, indent: &str) {
    if lines.len() > most {
        let rest = lines.split_off(most - 1);
        let spans = rest.iter().map(|line| line.span);
        let span = spans.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) });
        lines.push(line(&format!("{indent}… {} more", rest.len()), span.unwrap_or_default()));
    }
}

impl<'a> Wording<'a> {
    pub fn new(text: &'a str, tree: &'a Tree) -> Wording<'a> {
        let (mut nodes, mut open) = (BTreeMap::new(), vec![tree.root()]);
        while let Some(node) = open.pop() {
            match node.kind() {
                Kind::Rule | Kind::Do => drop(nodes.insert(node.span().start, node)),
                Kind::Test | Kind::Block => {}
                _ => open.extend(node.nodes()),
            }
        }
        Wording { text, nodes }
    }

    fn between(&self, start: u32, end: u32) -> String {
        on_one_line(self.text.get(start as usize..end as usize).unwrap_or_default(), true)
    }

    fn part(&self, rule: &Rule, kind: Kind) -> Option<Node<'a>> {
        self.nodes.get(&rule.span.start)?.find(kind)
    }

    pub fn whole(&self, rule: &Rule) -> String {
        self.between(rule.span.start, rule.span.end)
    }

    /// With its condition.
    pub fn trigger(&self, rule: &Rule) -> String {
        let next = self.part(rule, Kind::Arrow).or_else(|| self.part(rule, Kind::Block));
        self.between(rule.span.start, next.map_or(rule.span.end, |node| node.span().start))
    }

    /// `best` or `pick`, and each candidate from its `by` on.
    pub fn choice(&self, rule: &Rule) -> Option<(&'a str, Vec<(String, Span)>)> {
        let choice = self.part(rule, Kind::Arrow)?.find(Kind::Choice)?;
        let terms = |node: Node| {
            let start = node.find(Kind::Score).unwrap_or(node).span().start;
            (self.between(start, node.span().end), node.span())
        };
        Some((choice.keyword().text(), choice.find(Kind::Body)?.all(Kind::Candidate).map(terms).collect()))
    }

    /// Whether its block does so whenever it runs.
    pub fn despawns(&self, rule: &Rule) -> bool {
        let block = self.part(rule, Kind::Block);
        block.is_some_and(|block| block.all(Kind::Despawn).any(|node| node.nth(0).text() == "self"))
    }

    /// The state's `do`.
    pub fn steps(&self, state: &State) -> Vec<Line> {
        let mut lines = Vec::new();
        let first = state.script.steps.first();
        if let Some((_, node)) = first.and_then(|step| self.nodes.range(..=step.span.start).next_back()) {
            node.all(Kind::Block).for_each(|block| self.block(block, "do ".into(), &mut lines));
        }
        cut(&mut lines, MOST_STEPS, "   ");
        lines
    }

    /// `lead` stands before the first line, and as many spaces before the others.
    fn block(&self, block: Node, mut lead: String, lines: &mut Vec<Line>) {
        let indent = " ".repeat(lead.len().min(LINE_WIDTH / 2));
        for step in block.nodes() {
            let lead = std::mem::replace(&mut lead, indent.clone());
            let is_body = |node: &Node| matches!(node.kind(), Kind::Block | Kind::Body);
            let (mut span, mut lead) = (step.span(), &lead);
            if is_body(&step) {
                self.block(step, format!("{lead}- "), lines);
            } else if !step.nodes().any(|node| is_body(&node)) {
                lines.push(line(&format!("{lead}{}", self.between(span.start, span.end)), span));
            } else {
                // An `if` has a heading for each of its blocks.
                for body in step.nodes().filter(is_body) {
                    lines.push(line(&format!("{lead}{}", self.between(span.start, body.span().start)), span));
                    self.block(body, format!("{indent} "), lines);
                    (span.start, lead) = (body.span().end, &indent);
                }
            }
        }
    }
}
