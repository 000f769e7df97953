//! The grammar of blocks of code.

use super::Parser;
use super::steps::Script;
use crate::Kind;

const ASSIGNMENTS: [&str; 7] = ["=", "+=", "-=", "*=", "/=", "//=", "%="];

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        self.braced(Kind::Block, Self::statement);
    }

    fn statement(&mut self) {
        let after = self.ahead(1);
        // A keyword that is assigned to is a variable's name.
        let word = if ASSIGNMENTS.contains(&after.reads) || after.reads == "." { "" } else { self.peek() };
        let leads = self.name_follows();
        if self.step(word) {
            return;
        }
        match word {
            "let" => self.variable(Kind::Let),
            "var" => self.variable(Kind::Var),
            "for" => self.led(Kind::For, |p| {
                p.name("write `for item in list { … }`");
                p.expect("in", "write `for item in list { … }`");
                p.expression();
                p.block();
            }),
            "repeat" => self.led(Kind::Repeat, |p| {
                if !p.at("{") {
                    p.expression();
                } else if p.script != Some(Script::Do) {
                    p.missing("a count", "only a `do` can repeat without end: write `repeat 10 { … }`");
                }
                p.block();
            }),
            "return" => self.led(Kind::Return, |p| {
                if !p.at_statement_end() {
                    p.expression();
                }
            }),
            "break" => self.leaf(Kind::Break),
            "continue" => self.leaf(Kind::Continue),
            "despawn" => self.led(Kind::Despawn, Self::expression),
            "send" if leads => self.led(Kind::Send, |p| {
                p.invocation("write `send hit(3) to target`");
                let has_target = p.part("to", Kind::To);
                if p.part("after", Kind::Delay) && !has_target {
                    p.part("to", Kind::To);
                }
            }),
            "raise" if leads => self.led(Kind::Raise, |p| p.invocation("write `raise hit(3)`")),
            "cancel" if leads => self.led(Kind::Cancel, |p| p.name("write `cancel ring`")),
            "while" => self.misplaced(
                "there is no `while` loop",
                "every tick must end: use `repeat n` and `break`; in a `do`, `repeat` can go on over ticks",
            ),
            "->" if self.script == Some(Script::Do) => self.misplaced(
                "an arrow cannot stand in a `do`",
                "let the `do` end, and add the rule `on done -> State`",
            ),
            "await" if self.script.is_some() => {
                self.misplaced("there is no `await`", "write `wait 1s`; a task is simply called")
            }
            "fail"
                if self.script == Some(Script::Do)
                    && after.starts_line | matches!(after.reads, "}" | ";") =>
            {
                self.misplaced("`fail` is no step", "write `require false`")
            }
            "assert" if leads => self.misplaced(
                "there is no `assert`",
                "write `expect` in a test, `require` in a `do`, or `always`",
            ),
            "->" => {
                self.misplaced("an arrow cannot stand in code", "make it a rule: `when condition -> State`")
            }
            "when" | "after" | "every" | "on" | "state" | "fn" if leads || after.kind == Kind::Digits => {
                self.misplaced(&format!("`{word}` cannot stand in code"), "move it out of this block");
            }
            _ => self.assignment(),
        }
    }

    fn misplaced(&mut self, message: &str, hint: &str) {
        self.error(self.token().span, message, hint);
        self.node(Kind::Error, Self::skip_statement);
    }

    fn assignment(&mut self) {
        let mark = self.mark();
        self.expression_before_assignment();
        if self.on_line() && ASSIGNMENTS.contains(&self.peek()) {
            self.leaf(Kind::Operator);
            self.expression();
            self.wrap(mark, Kind::Assign);
        }
    }

    /// An expression, or `let name = optional`.
    pub(super) fn condition(&mut self) {
        if !self.at("let") {
            return self.expression();
        }
        self.led(Kind::Binding, |p| {
            p.name("write `let name = optional`");
            p.expect("=", "write `let name = optional`");
            p.operand();
            if p.at("and") {
                p.error(
                    p.token().span,
                    "`let` opens one optional",
                    "put the rest in another `if`: `when let x = … if x > 2`",
                );
            }
        });
    }

    pub(super) fn branches(&mut self) {
        self.led(Kind::If, |p| {
            loop {
                p.condition();
                p.block();
                match p.peek() {
                    "elif" => {
                        p.slip(p.token().span, "`elif` is not how Antics spells this", "write `else if`")
                    }
                    "else" if p.ahead(1).reads == "if" => p.bump(),
                    "else" => {
                        p.bump();
                        return p.block();
                    }
                    _ => return,
                }
                p.bump();
            }
        });
    }

    pub(super) fn arms(&mut self) {
        self.led(Kind::Match, |p| {
            p.expression();
            p.braced(Kind::Body, |p| {
                p.node(Kind::Arm, Self::arm);
                while p.eat(",") && !p.at_statement_end() {
                    p.node(Kind::Arm, Self::arm);
                }
            });
        });
    }

    fn arm(&mut self) {
        self.operand();
        while self.eat(",") {
            self.operand();
        }
        if !self.expect("->", "an arm is `value -> result`, or `_ -> result` for all the rest") {
            return self.node(Kind::Error, |_| {});
        }
        if self.peek() == "{" { self.block() } else { self.statement() }
    }
}
