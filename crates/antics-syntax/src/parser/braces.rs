//! Bodies in braces, and the statements in them. When a text's braces do not pair up, its
//! indentation says which one is at fault, so the error lands there and the rest reads as meant.

use super::Parser;
use crate::lexer::Token;
use crate::{Diagnostic, Kind};

impl Parser<'_> {
    /// `{`, an `item` for each statement, `}`.
    pub(super) fn braced(&mut self, kind: Kind, item: fn(&mut Self)) {
        self.node(kind, |p| {
            let indent = p.statement_indent();
            if p.failed {
                p.skip_while(|p| !p.at_statement_end() && p.peek() != "{");
            }
            let open = p.token();
            if p.peek() != "{" {
                p.expected("`{`", "a body goes in braces: `{ … }`");
                p.eat(":");
                if !p.token().starts_line || p.token().indent <= indent {
                    return;
                }
            }
            if !p.descend() {
                p.depth -= 1;
                return p.skip_statement();
            }
            if open.reads == "{" {
                p.bump();
            }
            let outer = std::mem::replace(&mut p.in_brackets, false);
            p.statements(open, indent, item);
            p.in_brackets = outer;
            p.depth -= 1;
            p.failed = false;
        });
    }

    /// The indentation of the line on which the last token stands.
    fn statement_indent(&self) -> u32 {
        self.tokens[self.taken.saturating_sub(1)].indent
    }

    fn statements(&mut self, open: Token, indent: u32, item: fn(&mut Self)) {
        let opened = open.reads == "{";
        let first = self.token();
        let indented = !first.starts_line || first.indent > indent;
        loop {
            let token = self.token();
            let closer = self.peek() == "}";
            let outdented =
                token.starts_line && (token.indent < indent || (token.indent == indent && !closer));
            if !opened && (outdented || self.at_end() || (closer && self.unclosed >= 0)) {
                return;
            }
            if self.at_end() || (outdented && indented && self.unclosed > 0) {
                self.unclosed -= 1;
                let error = Diagnostic::error(open.span, "this `{` is never closed", "add its `}`");
                return self.errors.push(error.related(self.last, "the body seems to end here"));
            }
            if closer && self.unclosed < 0 && token.indent > indent {
                self.stray_brace();
            } else if closer {
                self.unclosed += i64::from(!opened);
                return self.bump();
            } else {
                self.one_statement(item);
            }
        }
    }

    /// Whether the lines that follow are laid out as a body, in a text that has a `}` too many.
    pub(super) fn body_lacks_brace(&self) -> bool {
        self.unclosed < 0 && self.is_indented()
    }

    /// Whether a line comes next that is indented further than this one.
    pub(super) fn is_indented(&self) -> bool {
        self.token().starts_line && self.token().indent > self.statement_indent() && self.peek() != "}"
    }

    pub(super) fn stray_brace(&mut self) {
        self.unclosed += 1;
        let hint = "remove it, or add the `{` that it was meant for";
        self.errors.push(Diagnostic::error(self.token().span, "this `}` closes nothing", hint));
        self.leaf(Kind::Error);
    }

    /// One statement and whatever ends it. Always takes at least one token.
    pub(super) fn one_statement(&mut self, item: fn(&mut Self)) {
        if self.peek() == ";" {
            return self.bump();
        }
        let start = self.next;
        self.failed = false;
        // The line end before a statement belongs to the statement before.
        self.tokens[start].starts_line = false;
        item(self);
        if self.next == start || !self.at_statement_end() {
            let hint = match self.peek() {
                "{" => "nothing before this takes a body",
                "," => "a pair is `cell(x, y)` or `[a, b]`",
                _ => self.habit().unwrap_or("start a new line here, or put `;` before it"),
            };
            self.error(self.token().span, format!("unexpected {}", self.found()), hint);
            self.node(Kind::Error, |p| {
                if p.next == start && p.peek() != "{" {
                    p.bump();
                }
                p.skip_statement();
            });
        }
    }

    /// Passes over the rest of a statement, with any bodies in it.
    pub(super) fn skip_statement(&mut self) {
        let indent = self.token().indent;
        let mut open = 0;
        while !self.at_end() && (open > 0 || !self.at_statement_end()) {
            let token = self.token();
            if self.unclosed > 0 && token.starts_line && token.indent <= indent && self.peek() != "}" {
                self.unclosed -= open;
                return;
            }
            open += i64::from(self.peek() == "{") - i64::from(self.peek() == "}");
            self.bump();
        }
    }

    fn skip_while(&mut self, more: impl Fn(&Self) -> bool) {
        while !self.at_end() && more(self) {
            self.bump();
        }
    }
}
