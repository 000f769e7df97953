//! The grammar of a model's top level, and of the bodies of its world, machines and states.

use super::Parser;
use super::steps::Script;
use crate::lexer::Token;
use crate::{Kind, closest};

/// The words that start a line at the top level.
pub const TOP: [&str; 17] = [
    "machine", "world", "param", "let", "fn", "enum", "metric", "always", "rate", "event", "record", "part",
    "use", "test", "prove", "command", "task",
];
/// The words that start a line in the world, a machine or a state.
pub const MEMBERS: [&str; 28] = [
    "state", "when", "after", "every", "enter", "exit", "tick", "var", "let", "fn", "look", "parallel",
    "final", "initial", "start", "size", "tile", "on", "now", "do", "input", "command", "task", "slots",
    "event", "map", "field", "moves",
];

impl<'a> Parser<'a> {
    pub(super) fn model(&mut self) {
        while !self.at_end() {
            if self.peek() == "}" { self.stray_brace() } else { self.one_statement(Self::top) }
        }
    }

    /// The keyword that starts a declaration. A misspelt one is reported, and read as it was meant.
    fn keyword(&mut self, known: &[&'static str], place: &str, hint: &str) -> &'a str {
        let (typed, span) = (self.peek(), self.token().span);
        if known.contains(&typed) {
            return typed;
        }
        let foreign = match typed {
            "func" | "def" | "function" => Some("fn"),
            "const" => Some("let"),
            "signal" => Some("event"),
            "import" | "include" if known.contains(&"use") => Some("use"),
            "class" if known.contains(&"machine") => Some("machine"),
            "int" | "float" | "bool" | "export" if known.contains(&"var") && self.ahead(2).reads == "=" => {
                Some("var")
            }
            _ => None,
        };
        let statement = matches!(self.ahead(1).reads, "=" | "+=" | "-=" | "(" | ".");
        let meant = foreign.or_else(|| closest(typed, known.iter().copied()).filter(|_| !statement));
        let message = format!("{} cannot start a line {place}", self.found());
        match meant {
            Some(meant) => self.slip(span, message, format!("did you mean `{meant}`?")),
            None => self.error(span, message, hint),
        }
        meant.unwrap_or_default()
    }

    fn top(&mut self) {
        let hint = match self.peek() {
            "var" => {
                "a `var` belongs in the `world` or a machine; a fixed value is a `let` or `param`".into()
            }
            "size" | "tile" | "start" | "map" | "field" | "moves" => "it belongs in `world { … }`".into(),
            word if MEMBERS.contains(&word) => "it belongs in `machine Name { … }`".into(),
            _ => format!("here a line starts with one of: {}", TOP.join(", ")),
        };
        match self.keyword(&TOP, "at the top level", &hint) {
            "param" => self.led(Kind::Param, |p| {
                p.typed_name("write `param speed = 3`");
                // The value stops short of a comparison, which would swallow the range after `in`.
                p.value(Self::operand, "a param needs a default: `param speed = 3`");
                p.part("in", Kind::Within);
                p.was();
            }),
            "let" => self.variable(Kind::Let),
            "fn" => self.function(),
            "enum" => self.led(Kind::Enum, Self::variants),
            "rate" => self.led(Kind::Rate, Self::expression),
            "world" => self.led(Kind::World, Self::body),
            "machine" => self.led(Kind::Machine, |p| {
                p.declared("write `machine Guard { … }`");
                if p.at("(") {
                    p.parameters();
                }
                p.was();
                p.flag("solid");
                p.was();
                p.body();
            }),
            "metric" => self.led(Kind::Metric, |p| {
                p.name("write `metric ants = count(Ant)`");
                p.value(Self::expression, "write `metric ants = count(Ant)`");
            }),
            "always" => self.led(Kind::Always, |p| {
                let hint = "write `always \"what it means\": condition`";
                p.quoted("a description", hint);
                p.expect(":", hint);
                p.expression();
            }),
            word @ ("event" | "command" | "task") => self.signature(word),
            "record" => self.led(Kind::Record, Self::record),
            "part" => self.led(Kind::Part, |p| {
                p.name("write `part RunFrom(threat: cell) { … }`");
                if p.at("(") {
                    p.node(Kind::Parameters, |p| {
                        p.bracketed(")", |p| {
                            p.node(Kind::Parameter, |p| _ = p.typed_name("write `name: type`"))
                        });
                    });
                }
                p.body();
            }),
            "use" => self.led(Kind::Use, |p| p.quoted("a file's name", "write `use \"other.antics\"`")),
            "test" => self.led(Kind::Test, |p| {
                p.quoted("a description", "write `test \"what it shows\" { … }`");
                if p.at("with") {
                    p.led(Kind::Arguments, |p| {
                        p.several(|p| {
                            p.node(Kind::Named, |p| {
                                p.name("write `with speed = 3`");
                                p.expect("=", "write `with speed = 3`");
                                p.expression();
                            });
                        });
                    });
                }
                if p.part("for", Kind::Seeds) && !p.eat("seed") {
                    p.expect("seeds", "write `for 100 seeds`");
                }
                p.script(Script::Test);
            }),
            "prove" => self.led(Kind::Prove, Self::property),
            _ => {}
        }
    }

    fn quoted(&mut self, what: &str, hint: &str) {
        if self.token().kind == Kind::QuoteOpen && self.on_line() {
            self.text()
        } else {
            self.missing(what, hint)
        }
    }

    fn long_text(&mut self) {
        let Token { reads, span, .. } = self.token();
        if reads.len() < 6 || !reads.ends_with("\"\"\"") {
            let start = crate::Span { start: span.start, end: span.start + 3 };
            self.error(start, "this text is never closed", "end it with three more quotes");
        }
        self.leaf(Kind::LongText);
    }

    fn property(&mut self) {
        const HINT: &str =
            "write `prove \"name\": never A.X and A.Y`, or `prove \"name\": A.X can reach A.Y`";
        self.quoted("a description", HINT);
        self.expect(":", HINT);
        self.continue_line();
        let is_never = self.flag("never");
        self.expression();
        if !is_never && self.expect("can", HINT) && self.expect("reach", HINT) {
            self.expression();
        }
    }

    /// An `event`, `command` or `task`.
    fn signature(&mut self, word: &str) {
        let kind = match word {
            "event" => Kind::Event,
            "command" => Kind::Command,
            _ => Kind::Task,
        };
        self.led(kind, |p| {
            if kind == Kind::Event && p.flag("any") {
                return;
            }
            p.declared(&format!("write `{word} name` or `{word} name(argument: type)`"));
            if p.at("(") {
                p.parameters();
            }
            p.was();
            if kind == Kind::Task && p.eat("->") {
                p.ty();
            }
        });
    }

    fn record(&mut self) {
        self.declared("write `record Order { kind: Job, at: cell }`");
        if self.at("(") {
            return self.node(Kind::Parameters, |p| p.bracketed(")", Self::record_field));
        }
        self.braced(Kind::Parameters, |p| {
            p.record_field();
            while p.eat(",") && !p.at_statement_end() {
                p.record_field();
            }
        });
    }

    fn record_field(&mut self) {
        if matches!(self.peek(), "var" | "let") && self.name_follows() {
            self.slip(self.token().span, "a record's field has no keyword", "write `name: type`");
            self.bump();
        }
        self.node(Kind::Parameter, Self::typed_value);
    }

    fn value(&mut self, parse: fn(&mut Self), hint: &str) {
        if !self.at("=") {
            return self.node(Kind::Value, |p| p.missing("`=`", hint));
        }
        self.led(Kind::Value, parse);
    }

    pub(super) fn flag(&mut self, word: &str) -> bool {
        let found = self.at(word);
        if found {
            self.leaf(Kind::Flag);
        }
        found
    }

    fn variants(&mut self) {
        const HINT: &str = "write `enum Job { dig, haul }`";
        self.declared(HINT);
        self.braced(Kind::Body, |p| {
            p.declared(HINT);
            while p.eat(",") && !p.at_statement_end() {
                p.declared(HINT);
            }
        });
    }

    fn body(&mut self) {
        self.braced(Kind::Body, Self::member);
    }

    /// Reads a variable or state whose keyword was left out.
    fn lacks_keyword(&mut self) -> bool {
        let Token { reads: name, span, .. } = self.token();
        if !self.at_name()
            || [&MEMBERS[..], &TOP].iter().any(|words| words.contains(&name))
            || (self.ahead(1).reads != "=" && name.len() > 3 && closest(name, MEMBERS).is_some())
        {
            return false;
        }
        match self.ahead(1).reads {
            "=" => {
                self.slip(
                    span,
                    "an assignment cannot stand directly in a machine or state",
                    format!(
                        "to declare it, write `var {name} = …`; to change it, put this in `enter` or `tick`"
                    ),
                );
                self.node(Kind::Var, Self::typed_value);
            }
            "{" if name.starts_with(|c: char| !c.is_lowercase()) => {
                self.slip(span, format!("`{name}` is not declared"), format!("write `state {name} {{`"));
                self.node(Kind::State, Self::state);
            }
            _ => return false,
        }
        self.garbled.push(span);
        true
    }

    fn member(&mut self) {
        if self.lacks_keyword() {
            return;
        }
        let hint = match self.peek() {
            "if" => "a rule is `when condition -> State`; other code goes in `enter`, `tick` or `exit`",
            word if TOP.contains(&word) => "it belongs at the top level, outside all braces",
            _ => "code goes in `enter { … }`, `tick { … }`, `exit { … }` or a rule's block",
        };
        match self.keyword(&MEMBERS, "in a machine or state", hint) {
            "state" => self.led(Kind::State, Self::state),
            "parallel" | "final" => self.node(Kind::State, |p| {
                p.leaf(Kind::Flag);
                p.expect("state", "write `parallel state Name { … }` or `final state Name { … }`");
                p.state();
            }),
            "initial" if self.ahead(1).reads == "state" && self.ahead(3).reads == "{" => {
                let hint = "the first state is the initial one; to name another, write `initial Name` on a line of its own";
                self.slip(self.token().span, "`initial` cannot stand before `state`", hint);
                self.bump();
                self.led(Kind::State, Self::state);
            }
            "initial" => self.led(Kind::Initial, |p| {
                p.targets();
                if p.at("{") {
                    p.block();
                }
            }),
            "enter" | "exit" | "tick" | "start" => self.led(Kind::Handler, |p| {
                if p.at("(") {
                    p.error(
                        p.token().span,
                        "this block takes no arguments",
                        "leave out the brackets; `delta` is built in",
                    );
                }
                p.block();
            }),
            word @ ("when" | "after" | "every" | "on" | "now") => self.rule(word),
            "do" => self.led(Kind::Do, |p| p.script(Script::Do)),
            word @ ("event" | "command" | "task") => self.signature(word),
            "input" => self.led(Kind::Input, |p| {
                p.typed_value();
                p.part("from", Kind::From);
                p.was();
            }),
            "slots" => self.led(Kind::Slots, |p| {
                p.declared("write `slots attackers = 2`");
                p.value(Self::expression, "write `slots attackers = 2`");
                p.was();
            }),
            "let" => self.variable(Kind::Let),
            "var" => self.variable(Kind::Var),
            "fn" => self.function(),
            "look" => self.look(),
            "size" => self.led(Kind::Size, |p| {
                p.expression();
                p.expect(",", "write `size width, height`");
                p.expression();
                p.flag("wrap");
            }),
            "map" => self.led(Kind::Map, |p| {
                match p.token().kind {
                    Kind::Characters => p.long_text(),
                    _ => p.quoted(
                        "a file's name",
                        "write `map \"level.tmx\"`, or draw it between triple quotes",
                    ),
                }
                p.flag("wrap");
            }),
            "moves" => self.led(Kind::Moves, Self::expression),
            "field" => self.led(Kind::Plane, |p| {
                p.typed_name("write `field scent spread 0.5 fade 0.1`");
                while p.part("spread", Kind::Spread) || p.part("fade", Kind::Fade) {}
                if p.at("look") {
                    p.look();
                }
            }),
            "tile" => self.led(Kind::Tile, Self::tile),
            _ => {}
        }
    }

    fn state(&mut self) {
        self.declared("write `state Idle { … }`");
        if self.at("(") {
            self.parameters();
        }
        self.was();
        self.holds();
        if self.at("=") {
            self.led(Kind::Instance, |p| p.invocation("write `state Flee = RunFrom(threat)`"));
            self.holds();
        }
        self.was();
        // An empty body may be left out, but lines that are laid out as one need their braces.
        let is_bare = self.at_statement_end() && !self.is_indented();
        if !is_bare || self.peek() == "{" {
            self.body();
        }
    }

    fn holds(&mut self) {
        if self.at("holds") {
            self.led(Kind::Holds, |p| {
                p.unary();
                while p.eat(",") {
                    p.unary();
                }
            });
        }
    }

    fn tile(&mut self) {
        self.declared("write `tile wall \"#\" solid`");
        if self.token().kind == Kind::QuoteOpen && self.on_line() {
            self.text();
        }
        while !self.failed && self.on_line() {
            match self.peek() {
                "solid" | "opaque" => self.leaf(Kind::Flag),
                "look" => self.look(),
                "was" => self.was(),
                "cost" => self.led(Kind::Cost, Self::unary),
                "from" => self.led(Kind::From, |p| {
                    const HINT: &str = "write `from layer \"Walls\"` or `from property \"kind\" = \"water\"`";
                    if p.at("layer") || p.at("property") {
                        p.leaf(Kind::Name)
                    } else {
                        p.missing("`layer` or `property`", HINT)
                    }
                    p.quoted("its name", HINT);
                    if p.at("=") {
                        p.led(Kind::Value, Self::unary);
                    }
                }),
                "{" => self.braced(Kind::Body, |p| match p.at("look") {
                    true => p.look(),
                    false => p.expected("`look`", "a tile's body holds only its looks"),
                }),
                word if self.at_name() && !word.is_empty() => {
                    self.expected(
                        "`solid`, `opaque`, `cost`, `from` or `look`",
                        "write `tile wall \"#\" solid look color \"#555\"`",
                    );
                }
                _ => break,
            }
        }
    }

    fn look(&mut self) {
        self.led(Kind::Look, |p| {
            p.name("write `look color`, `look sprite`, `look glyph`, `look trail` or `look mark`");
            while !p.failed
                && !p.at_statement_end()
                && !matches!(p.peek(), "look" | "solid" | "opaque" | "cost" | "from" | "{")
            {
                p.unary();
                p.eat(",");
            }
        });
    }

    pub(super) fn variable(&mut self, kind: Kind) {
        self.led(kind, Self::typed_value);
    }

    fn typed_value(&mut self) {
        let typed = self.typed_name("write `var hp = 30`");
        if !typed || self.at("=") {
            self.value(Self::expression, "give it a first value, or a type: `var hp = 30`, `var hp: int`");
        }
        self.was();
    }

    /// A name, and its type if it has one.
    fn typed_name(&mut self, hint: &str) -> bool {
        self.declared(hint);
        // GDScript's `:=` asks for the type to be inferred, as it is here anyway.
        let typed = self.eat(":") && !self.at("=");
        if typed {
            self.ty();
            self.was();
        }
        typed
    }

    /// The name of something that a save holds.
    fn declared(&mut self, hint: &str) {
        self.name(hint);
        self.was();
    }

    fn was(&mut self) {
        const HINT: &str = "write its earlier name, as in `state Run was Flee`";
        while !self.failed && self.at("was") {
            self.led(Kind::Was, |p| {
                p.node(Kind::Path, |p| {
                    p.name(HINT);
                    while !p.failed && p.eat(".") {
                        p.name(HINT);
                    }
                });
            });
        }
    }

    fn ty(&mut self) {
        self.node(Kind::Type, |p| {
            p.name("name a type, such as `int`, `cell` or `list<float>`");
            if p.at("<") {
                if p.descend() {
                    p.bump();
                    p.ty();
                    p.expect(">", "write `list<int>`");
                }
                p.depth -= 1;
            }
            if p.at("[") {
                p.error(p.token().span, "a type has no square brackets", "write `list<int>`");
            }
            p.flag("?");
        });
    }

    fn function(&mut self) {
        self.led(Kind::Fn, |p| {
            p.name("write `fn name(arguments) { … }`");
            if p.at("(") {
                p.parameters();
            } else {
                p.expected("`(`", "write `fn name() { … }`");
            }
            if p.eat("->") {
                p.ty();
            }
            p.block();
        });
    }

    fn parameters(&mut self) {
        self.node(Kind::Parameters, |p| {
            p.bracketed(")", |p| {
                p.node(Kind::Parameter, |p| {
                    if !p.typed_name("write `name: type`") {
                        let span = p.last;
                        p.slip(span, "this argument has no type", "add one, as in `speed: float`");
                    }
                });
            });
        });
    }
}
