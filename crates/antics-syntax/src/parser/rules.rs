//! The grammar of rules: triggers, arrows and their targets.

use super::Parser;
use crate::Kind;

impl Parser<'_> {
    pub(super) fn rule(&mut self, word: &str) {
        self.led(Kind::Rule, |p| {
            match word {
                "when" => {
                    p.condition();
                    p.part("for", Kind::Lasting);
                }
                "on" => p.node(Kind::Patterns, |p| p.several(Self::pattern)),
                "now" => {}
                _ => p.expression(),
            }
            if p.at("if") {
                p.led(Kind::Guard, Self::condition);
            }
            let has_arrow = p.peek() == "->";
            if has_arrow {
                p.led(Kind::Arrow, Self::arrow);
            }
            if p.peek() == "{" || p.body_lacks_brace() {
                p.block();
            } else if !has_arrow {
                let hint = match word {
                    "now" if p.on_line() => "write `now if condition -> State`",
                    "on" if p.at(".") => "an event's name with dots in it goes in backquotes",
                    _ => "a rule ends with `-> State`, a block, or both",
                };
                p.expected("`->` or `{`", hint);
            }
        });
    }

    /// Items with commas between them. A line may end after a comma.
    pub(super) fn several(&mut self, item: fn(&mut Self)) {
        item(self);
        while !self.failed && self.eat(",") {
            self.continue_line();
            item(self);
        }
    }

    fn pattern(&mut self) {
        if self.on_line() && matches!(self.peek(), "any" | "done" | "fail") {
            return self.leaf(Kind::Flag);
        }
        self.node(Kind::Pattern, |p| {
            p.name("write `on hit(damage)`, `on done`, `on fail` or `on any`");
            if p.at("(") {
                p.node(Kind::Arguments, |p| {
                    p.bracketed(")", |p| {
                        p.name("give each of the event's values a name");
                        if p.at(":") {
                            p.error(
                                p.token().span,
                                "a rule only names the values",
                                "their types are in the `event`",
                            );
                        }
                    });
                });
            }
        });
    }

    /// Takes a word that is a keyword only where a name or target follows it.
    pub(super) fn prefix(&mut self, word: &str) -> bool {
        let opens_resume = self.ahead(1).reads == "(" && self.ahead(2).reads == "resume";
        (self.name_follows() || opens_resume)
            && !matches!(self.ahead(1).reads, "else" | "by")
            && self.flag(word)
    }

    fn arrow(&mut self) {
        self.prefix("force");
        if self.on_line()
            && matches!(self.peek(), "best" | "pick")
            && matches!(self.ahead(1).reads, "{" | "margin")
        {
            self.led(Kind::Choice, |p| {
                p.part("margin", Kind::Margin);
                p.braced(Kind::Body, |p| {
                    p.candidate();
                    while p.eat(",") && !p.at_statement_end() {
                        p.candidate();
                    }
                });
            });
        } else if !self.flag("stay") && !self.flag("pop") {
            self.prefix("push");
            self.targets();
        }
    }

    fn candidate(&mut self) {
        self.node(Kind::Candidate, |p| {
            p.targets();
            if !p.part("by", Kind::Score) {
                p.node(Kind::Score, |p| p.missing("`by`", "write `State by score`"));
            }
            p.part("if", Kind::Guard);
        });
    }

    pub(super) fn targets(&mut self) {
        if self.descend() {
            self.several(Self::target);
        }
        self.depth -= 1;
    }

    fn target(&mut self) {
        if self.at("(") && self.ahead(1).reads == "resume" {
            self.node(Kind::Resume, |p| {
                p.bump();
                p.resume(true);
                p.expect(")", "these brackets hold one `resume`");
            });
        } else if self.at("resume") && self.name_follows() && self.ahead(1).reads != "by" {
            self.node(Kind::Resume, |p| p.resume(false));
        } else {
            self.node(Kind::Target, |p| {
                p.path();
                if p.at("(") {
                    p.arguments();
                }
            });
        }
    }

    /// Only in brackets can a block be told from the rule's.
    fn resume(&mut self, in_brackets: bool) {
        self.bump();
        self.prefix("shallow");
        self.path();
        if self.at("else") {
            self.led(Kind::Otherwise, |p| {
                p.targets();
                if in_brackets && p.at("{") {
                    p.block();
                }
            });
        }
    }

    pub(super) fn path(&mut self) {
        self.node(Kind::Path, |p| {
            p.name("name a state here");
            while p.eat(".") {
                p.name("name a state here");
            }
        });
    }
}
