//! Conditions and the values in them, in words.

use antics_compile::Span;
use antics_compile::program::{Probed, Program, Value};

const LONGEST_TEXT: usize = 100;
const LONGEST_VALUE: usize = 60;
const MOST_VALUES: usize = 12;

fn shortened(text: &str, longest: usize) -> String {
    let kept = text.chars().take(longest).map(|c| if c.is_control() { ' ' } else { c });
    kept.chain(text.chars().nth(longest).map(|_| '…')).collect()
}

/// Some code on one line, without its comments.
fn excerpt(program: &Program, span: Span) -> String {
    shortened(&antics_compile::on_one_line(&program.source.text()[span.range()], true), LONGEST_TEXT)
}

/// A rule or step, up to its block.
pub fn heading(program: &Program, span: Span) -> String {
    shortened(&antics_compile::on_one_line(&program.source.text()[span.range()], false), LONGEST_TEXT)
}

pub fn shown(value: &Value) -> String {
    let text = match *value {
        Value::Float(float) if float.abs() >= 0.001 && float.abs() < 1e9 => {
            Value::Float((float * 1e6).round() / 1e6).to_string()
        }
        _ => value.quoted(),
    };
    shortened(&text, LONGEST_VALUE)
}

/// One condition or score.
pub struct Check {
    pub span: Span,
    pub of: Probed,
    pub value: Value,
    values: Vec<(String, String)>,
}

/// Gathers values until the condition that they are of comes.
#[derive(Default)]
pub struct Values(Vec<(Span, String, String)>);

impl Values {
    pub fn add(&mut self, program: &Program, span: Span, value: &Value) {
        // Of several values at one place, the last is the whole.
        self.0.retain(|(other, ..)| *other != span);
        let (text, value) = (excerpt(program, span), shown(value));
        if self.0.len() < MOST_VALUES
            && text != value
            && !self.0.iter().any(|other| (&other.1, &other.2) == (&text, &value))
        {
            self.0.push((span, text, value));
        }
    }

    pub fn close(&mut self, of: Probed, span: Span, value: &Value) -> Check {
        let says_more = |(own, _, shown): &(Span, String, String)| {
            *own != span || (of == Probed::Condition && shown != "true" && shown != "false")
        };
        let values = self.0.drain(..).filter(says_more).map(|(_, text, value)| (text, value)).collect();
        Check { span, of, value: value.clone(), values }
    }
}

impl Check {
    pub fn is_false(&self) -> bool {
        matches!(self.of, Probed::Condition | Probed::Late) && self.value == Value::Bool(false)
    }

    /// `when true`.
    pub fn is_plain_to_see(&self, program: &Program) -> bool {
        &program.source.text()[self.span.range()] == "true"
    }

    /// "`hp <= 0` was false: hp = 12".
    pub fn words(&self, program: &Program) -> String {
        if self.of == Probed::Late {
            return "its time ran out, so it failed".into();
        }
        if let (Probed::Streak, &Value::Cell([count, length])) = (self.of, &self.value) {
            return format!("it has held for {count} of {}", Value::Duration(length));
        }
        let values: Vec<String> =
            self.values.iter().map(|(text, value)| format!("{text} = {value}")).collect();
        let (verb, colon) = (
            if self.of == Probed::Score { "scored" } else { "was" },
            if values.is_empty() { "" } else { ": " },
        );
        format!("`{}` {verb} {}{colon}{}", excerpt(program, self.span), shown(&self.value), values.join(", "))
    }
}
