//! The grammar of the steps of `do` and `test` blocks. Elsewhere their words are free for names.

use super::Parser;
use crate::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Script {
    Do,
    Test,
}

impl Parser<'_> {
    pub(super) fn script(&mut self, script: Script) {
        self.script = Some(script);
        self.block();
        self.script = None;
    }

    /// Reads the step that starts with `word`, if one does. One that is out of place but could be nothing
    /// else is read too, so that the checker can say where it belongs.
    pub(super) fn step(&mut self, word: &str) -> bool {
        let after = self.ahead(1);
        let is_plain = (self.name_follows() && !super::expressions::JOINERS[..5].contains(&after.reads))
            || (after.kind == Kind::Digits && !after.starts_line);
        let [in_do, in_test] = [Script::Do, Script::Test].map(|script| self.script == Some(script));
        match word {
            "{" if in_do => self.block(),
            "first" | "all" | "race" | "try" | "committed" if after.reads == "{" => {
                self.led(Kind::Composite, Self::block);
            }
            "wait" if in_do || is_plain => self.led(Kind::Wait, |p| {
                if !p.until() {
                    p.expression();
                }
            }),
            "require" if in_do || is_plain => self.led(Kind::Require, Self::condition),
            "while" if in_do => self.led(Kind::While, |p| {
                p.condition();
                p.block();
            }),
            "timeout" if in_do || is_plain => self.led(Kind::Timeout, |p| {
                p.expression();
                p.block();
            }),
            "run" if in_test || is_plain => self.led(Kind::Run, |p| {
                if !p.until() {
                    p.expression();
                } else if !p.part("within", Kind::Within) {
                    let hint = "a test must end: write `run until condition within 5s`";
                    p.node(Kind::Within, |p| p.missing("`within`", hint));
                }
            }),
            "expect" if in_test || is_plain => self.led(Kind::Expect, Self::condition),
            "finish" | "fail" if in_test || is_plain => self.led(Kind::Answer, |p| {
                p.unary();
                p.part("with", Kind::Value);
            }),
            _ => return false,
        }
        true
    }

    fn until(&mut self) -> bool {
        let found = self.at("until");
        if found {
            self.led(Kind::Until, Self::condition);
        }
        found
    }
}
