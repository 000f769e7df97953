//! Generated rules: triggers, arrows, and targets that give every state on the way its arguments.

use super::Writer;

impl Writer {
    pub(super) fn rule(&mut self) -> String {
        let trigger = match self.rng.u32(..if self.is_eventful { 12 } else { 6 }) {
            0 if self.one_in(3) => {
                return format!(
                    "when let friend = (any m in Ant if m.a > a) {} {{ mate = friend }}",
                    self.arrow()
                );
            }
            0 | 1 => format!("when {}", self.condition()),
            2 => format!("when {} for {}", self.condition(), self.duration()),
            3 | 4 => format!("after {}", self.length()),
            5 => format!("every {}", self.length()),
            6 => return self.fuelled("now"),
            7 => {
                let (pattern, code) = [
                    ("parcel(_, ns, words, box)", "xs = ns; note = words; pack = box"),
                    ("meet(who, crowd)", "mate = who; b = len(crowd)"),
                    ("ping", "send pong to sender"),
                    ("any", "note = \"{event} {sender}\""),
                ][self.rng.usize(..4)];
                return format!("on {pattern} {} {{ {code} }}", self.arrow());
            }
            8 => {
                self.ints.push("n".into());
                let rule = self.rule_for("on hit(n)");
                self.ints.pop();
                return rule;
            }
            _ => self.one(&["on ping", "on pong", "on ping, hit", "on ring", "on parcel", "on any"]),
        };
        self.rule_for(&trigger)
    }

    /// A rule that fires only a few times a tick.
    pub(super) fn fuelled(&mut self, trigger: &str) -> String {
        let condition = if trigger == "now" { self.condition() } else { "true".into() };
        format!("{trigger} if fuel > 0 and {condition} {} {{ fuel -= 1 }}", self.arrow())
    }

    pub(super) fn rule_for(&mut self, trigger: &str) -> String {
        let guard = if !trigger.starts_with("when") && self.one_in(3) {
            format!(" if {}", self.condition())
        } else {
            String::new()
        };
        match self.rng.u32(..8) {
            0 => format!("{trigger}{guard} {}", self.block()),
            1..=3 => format!("{trigger}{guard} {} {}", self.arrow(), self.block()),
            _ => format!("{trigger}{guard} {}", self.arrow()),
        }
    }

    fn arrow(&mut self) -> String {
        let (source, force) = (self.state, if self.one_in(8) { "force " } else { "" });
        let pushed = self
            .rng
            .choice(Vec::from_iter((0..self.shape.0.len()).filter(|&id| self.shape.0[id].interrupts)));
        let is_interrupting = self.shape.outward(source).any(|id| self.shape.0[id].interrupts);
        let arrow = match (self.rng.u32(..14), pushed) {
            (0, _) => return "-> stay".into(),
            (1..=3, Some(pushed)) => {
                format!("push {}", self.list(&[pushed], self.shape.domain(source, &[pushed])))
            }
            (4, _) if is_interrupting => "pop".into(),
            (5 | 6, _) => {
                let head = self.one(&["best", "best margin 1.5", "pick"]);
                let candidate = |_| {
                    let (target, guard) = (self.destination(0), self.one(&["", "", " if flag", " if a > b"]));
                    let targets = self.list(&[target], self.shape.domain(source, &[target]));
                    format!("{targets} by {}{guard}", self.int())
                };
                format!("{head} {{\n{}\n}}", [0; 3].map(candidate).join("\n"))
            }
            _ => {
                let targets = self.destinations(0);
                self.list(&targets, self.shape.domain(source, &targets))
            }
        };
        format!("-> {force}{arrow}")
    }

    pub(super) fn initial(&mut self) -> String {
        let (id, state) = (self.state, self.shape.0[self.state].clone());
        let Some(&first) = state.children.first() else { return String::new() };
        let mut targets = if self.one_in(4) { self.destinations(id) } else { Vec::new() };
        let may_fault = |&target: &usize| {
            let mut way = self.shape.outward(target).take_while(|&state| state != id);
            way.any(|state| self.shape.0[state].interrupts || self.shape.0[state].holds.is_some())
        };
        if targets.iter().any(may_fault) && !self.one_in(20) {
            targets.clear();
        }
        if targets.is_empty() && self.shape.0[first].has_arguments {
            targets.push(first);
        }
        if targets.is_empty() {
            return String::new();
        }
        let block = if self.rng.bool() { self.block() } else { String::new() };
        format!("initial {} {block}\n", self.list(&targets, id))
    }

    /// Mostly near the rule, and seldom where a `pop` would find nothing kept.
    fn destination(&mut self, within: usize) -> usize {
        let near = self.shape.0[self.state].parent.filter(|_| within == 0 && self.rng.bool());
        let all = self.shape.inside(near.unwrap_or(within));
        let is_safe = |&target: &usize| {
            let mut way = self.shape.outward(target).filter(|&id| self.shape.0[id].interrupts);
            way.all(|id| id == self.state || self.shape.is_inside(self.state, id))
        };
        let safe: Vec<_> = all.iter().copied().filter(is_safe).collect();
        let among = if safe.is_empty() || self.one_in(60) { all } else { safe };
        among[self.rng.usize(..among.len())]
    }

    fn destinations(&mut self, within: usize) -> Vec<usize> {
        let mut targets = vec![self.destination(within)];
        for _ in 0..3 {
            let other = self.destination(within);
            let is_apart = targets.iter().all(|&target| self.shape.in_other_regions(target, other));
            if is_apart || (targets.len() == 1 && self.shape.is_inside(other, targets[0]) && self.one_in(3)) {
                targets.push(other);
            }
        }
        targets
    }

    fn list(&mut self, targets: &[usize], domain: usize) -> String {
        let mut all = targets.to_vec();
        for state in targets.iter().flat_map(|&target| self.shape.outward(target)) {
            if self.shape.0[state].has_arguments
                && self.shape.is_inside(state, domain)
                && !all.contains(&state)
            {
                all.push(state);
            }
        }
        let target = |&id: &usize| {
            let is_plain = self.shape.outward(id).all(|state| !self.shape.0[state].has_arguments);
            let is_alone = !all.iter().any(|&other| self.shape.is_inside(other, id));
            let may_resume = is_alone && !self.shape.0[id].children.is_empty() && self.rng.bool();
            if may_resume && is_plain {
                self.resume(id)
            } else if may_resume && self.shape.0[id].has_arguments {
                format!("(resume S{id} else S{id}(1, [], mate))")
            } else if self.shape.0[id].has_arguments {
                format!("S{id}({} % 9, [a, b], {})", self.int(), self.one(&["mate", "(any m in Ant)"]))
            } else {
                format!("S{id}")
            }
        };
        all.iter().map(target).collect::<Vec<_>>().join(", ")
    }

    fn resume(&mut self, id: usize) -> String {
        let depth = self.one(&["", "shallow "]);
        if self.rng.bool() {
            return format!("resume {depth}S{id}");
        }
        // What follows `else` does not see the values that the rule names.
        let ints = std::mem::take(&mut self.ints);
        let targets = self.destinations(id);
        let (targets, block) = (self.list(&targets, id), self.block());
        self.ints = ints;
        format!("(resume {depth}S{id} else {targets} {block})")
    }
}
