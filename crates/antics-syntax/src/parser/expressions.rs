//! The grammar of expressions.

use super::Parser;
use super::steps::Script;
use crate::{Kind, UNITS};

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Power {
    Any,
    Or,
    And,
    Compare,
    Fallback,
    Range,
    Add,
    Multiply,
}

/// Words that can follow a value, and so are never taken for a name.
pub(super) const JOINERS: [&str; 6] = ["and", "or", "in", "is", "else", "not"];

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.binary(Power::Any, false);
    }

    pub(super) fn expression_before_assignment(&mut self) {
        self.binary(Power::Any, true);
    }

    /// An expression that holds no comparison.
    pub(super) fn operand(&mut self) {
        self.binary(Power::Compare, false);
    }

    fn infix(&self, assignable: bool) -> Option<Power> {
        Some(match self.peek() {
            _ if !self.on_line() || self.failed => return None,
            "or" => Power::Or,
            "and" => Power::And,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "is" => Power::Compare,
            "not" if self.ahead(1).reads == "in" => Power::Compare,
            "did" if self.script == Some(Script::Test) => Power::Compare,
            "=" if !assignable => Power::Compare,
            "??" => Power::Fallback,
            ".." | "..<" => Power::Range,
            "+" | "-" => Power::Add,
            "*" | "/" | "//" | "%" => Power::Multiply,
            _ => return None,
        })
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn binary(&mut self, floor: Power, assignable: bool) {
        let (mark, depth) = (self.mark(), self.depth);
        self.unary();
        let mut compared = false;
        while let Some(power) = self.infix(assignable).filter(|&power| power > floor) {
            if !self.descend() {
                break;
            }
            let (operator, span) = (self.peek(), self.token().span);
            let chained = std::mem::replace(&mut compared, power == Power::Compare) && compared;
            if chained {
                let arrow = operator == ">" && self.ahead(1).reads.starts_with(char::is_uppercase);
                let hint = if arrow { "an arrow is `->`" } else { "write `a < b and b < c`, or `b in a..c`" };
                self.slip(span, "comparisons cannot be chained", hint);
                // What follows an arrow is no value, so more messages would only mislead.
                self.garbled.push(span);
            } else if operator == "=" {
                self.slip(span, "`=` assigns, and cannot compare", "write `==`");
            }
            self.led(Kind::Operator, |p| match operator {
                "not" => p.bump(),
                "is" | "did" => drop(p.eat("not")),
                _ => {}
            });
            self.continue_line();
            let kind = match operator {
                "is" => {
                    self.path();
                    Kind::Is
                }
                "did" => {
                    self.prefix("abort");
                    self.invocation("name a command or task: `guard did play(\"fall\")`");
                    if self.on_line() && matches!(self.ahead(1).reads, "times" | "time") {
                        self.node(Kind::Times, |p| {
                            p.primary();
                            p.bump();
                        });
                    }
                    Kind::Did
                }
                _ => {
                    // `a ?? b ?? c` groups to the right, so that `b` may be optional too.
                    self.binary(if power == Power::Fallback { Power::Compare } else { power }, false);
                    Kind::Binary
                }
            };
            self.wrap(mark, if chained { Kind::Error } else { kind });
        }
        self.depth = depth;
    }

    /// A line end after an operator ends nothing.
    pub(super) fn continue_line(&mut self) {
        if !self.at_end() && self.peek() != "}" {
            self.tokens[self.next].starts_line = false;
        }
    }

    pub(super) fn unary(&mut self) {
        let (mark, depth) = (self.mark(), self.depth);
        if !self.descend() {
            self.node(Kind::Error, |_| {});
        } else if self.at("not") || self.at("-") {
            let is_not = self.at("not");
            self.leaf(Kind::Operator);
            if is_not {
                self.binary(Power::And, false)
            } else {
                self.unary()
            }
            self.wrap(mark, Kind::Unary);
        } else {
            self.primary();
            while self.on_line() && !self.failed && matches!(self.peek(), "." | "(" | "[") && self.descend() {
                let kind = self.postfix();
                self.wrap(mark, kind);
            }
            if self.at_unit() {
                self.leaf(Kind::Name);
                self.wrap(mark, Kind::Duration);
            }
        }
        self.depth = depth;
    }

    fn postfix(&mut self) -> Kind {
        match self.peek() {
            "." => {
                self.bump();
                self.name("name a field here, as in `pos.x`");
                Kind::Field
            }
            "(" => {
                self.arguments();
                Kind::Call
            }
            _ => {
                self.single("]");
                Kind::Index
            }
        }
    }

    pub(super) fn arguments(&mut self) {
        self.node(Kind::Arguments, |p| {
            p.bracketed(")", |p| {
                if !p.at_name() || p.ahead(1).reads != ":" {
                    return p.expression();
                }
                p.node(Kind::Named, |p| {
                    p.leaf(Kind::Name);
                    p.bump();
                    p.expression();
                });
            });
        });
    }

    /// A name, and its arguments if it has any.
    pub(super) fn invocation(&mut self, hint: &str) {
        self.name(hint);
        if self.at("(") {
            self.arguments();
        }
    }

    /// One expression in brackets.
    fn single(&mut self, close: &str) {
        if self.ahead(1).reads == close {
            self.bump();
            return self.missing("a value", "these brackets are empty");
        }
        self.bracketed(close, |p| {
            p.expression();
            if p.at(",") {
                p.error(
                    p.token().span,
                    "these brackets hold one value",
                    "a pair is `cell(x, y)` or `[a, b]`",
                );
            }
        });
    }

    fn primary(&mut self) {
        let word = self.peek();
        let after_assignment = self.tokens[self.taken.saturating_sub(1)].reads.ends_with(['=', ':']);
        match self.token().kind {
            _ if !self.on_line() && !after_assignment => self.missing("a value", "the line ends too soon"),
            Kind::Digits => self.leaf(Kind::Number),
            Kind::QuoteOpen => self.text(),
            Kind::Characters => {
                self.error(
                    self.token().span,
                    "only a `map` takes text in triple quotes",
                    r"write `\n` for a line end",
                );
                self.leaf(Kind::Error);
            }
            Kind::QuotedWord => self.leaf(Kind::Name),
            _ => match word {
                "(" => self.node(Kind::Group, |p| p.single(")")),
                "[" => self.node(Kind::List, |p| p.bracketed("]", Self::expression)),
                "true" | "false" | "none" | "self" | "world" => self.leaf(Kind::Keyword),
                "if" => self.branches(),
                "match" if !matches!(self.ahead(1).reads, "=" | "." | ")" | ",") => self.arms(),
                "spawn" if matches!(self.ahead(1).kind, Kind::Word | Kind::QuotedWord) => self.spawn(),
                "best" | "least" | "any" | "sum" | "mean" if self.ahead(2).reads == "in" => self.query(),
                "." if self.ahead(1).kind == Kind::Digits => {
                    self.missing("a value", "a number starts with a digit: write `0.5`");
                }
                _ if self.at_name() && !JOINERS.contains(&word) => self.leaf(Kind::Name),
                _ => self.missing("a value", self.habit().unwrap_or("put a number, a name or a call here")),
            },
        }
    }

    /// Any word joined to digits is meant as a unit, and so are the usual names of units.
    fn at_unit(&self) -> bool {
        let (token, before) = (self.token(), self.tokens[self.taken.saturating_sub(1)]);
        let joined = before.kind == Kind::Digits && token.span.start == before.span.end;
        let usual =
            ["sec", "milli", "min", "frame", "tick"].iter().any(|start| token.reads.starts_with(start));
        token.kind == Kind::Word && !token.starts_line && (joined || usual || UNITS.contains(&token.reads))
    }

    pub(super) fn text(&mut self) {
        self.led(Kind::Text, |p| {
            let outer = std::mem::replace(&mut p.in_brackets, false);
            while p.on_line() {
                match p.token().kind {
                    Kind::Characters => p.leaf(Kind::Piece),
                    Kind::HoleOpen => {
                        p.bump();
                        if p.token().kind == Kind::HoleClose {
                            p.missing("a value", r"write `\{` for a brace in text");
                        } else {
                            p.expression();
                        }
                        if p.token().kind != Kind::HoleClose {
                            p.expected("`}`", r"braces in text hold one value; write `\{` for a brace");
                            break;
                        }
                        p.bump();
                    }
                    Kind::QuoteClose => {
                        p.bump();
                        break;
                    }
                    _ => break,
                }
            }
            p.in_brackets = outer;
        });
    }

    fn spawn(&mut self) {
        self.led(Kind::Spawn, |p| {
            p.invocation("write `spawn Ant at home`");
            p.part("at", Kind::At);
        });
    }

    fn query(&mut self) {
        let word = self.peek();
        self.led(Kind::Query, |p| {
            p.name("write `best item in list by score`");
            p.expect("in", "write `best item in list by score`");
            p.operand();
            p.part("if", Kind::Guard);
            if word != "any" && !p.part("by", Kind::Score) {
                p.node(Kind::Score, |p| p.missing("`by`", &format!("write `{word} item in list by value`")));
            }
        });
    }
}
