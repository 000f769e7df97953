//! The explanation of one agent's tick.

use std::fmt;

/// The hidden start of an example about a tick in which the guard is hit, and hears a noise.
macro_rules! with_a_why {
    () => {
        concat!(
            crate::model::with_a_guard!(),
            r#"
# sim.keep_history(1 << 20)?;
# sim.send(guard, "hit", &[18.into()])?;
# sim.send(guard, "noise", &[[3.0, 4.0].into()])?;
# sim.tick();
# let why = sim.why(guard, 1)?;
# let finding = &why.rules()[0];"#
        )
    };
}

/// Why an agent did what it did on one tick. It displays as `antics why` prints it. Its texts are for people,
/// and their wording may change.
///
/// ```
#[doc = with_a_why!()]
/// assert!(why.to_string().starts_with("Guard#0 on tick 1: Calm -> Search"));
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Why {
    whole: antics_engine::Why,
    rules: Vec<Finding>,
    steps: Vec<Finding>,
}

impl Why {
    pub(crate) fn new(whole: antics_engine::Why) -> Why {
        let [rules, steps] =
            [&whole.rules, &whole.steps].map(|all| all.iter().cloned().map(Finding).collect());
        Why { whole, rules, steps }
    }

    /// The rules in the order in which they were tried, and then the other rules of its active states.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert!(why.rules().iter().any(|rule| rule.reason().contains("hp = 12")));
    /// # antics::Result::Ok(())
    /// ```
    pub fn rules(&self) -> &[Finding] {
        &self.rules
    }

    /// The conditions that its `do` blocks tested, and then where each waits.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert!(why.steps().iter().any(|step| step.text() == "move_to(clue, 90)"));
    /// # antics::Result::Ok(())
    /// ```
    pub fn steps(&self) -> &[Finding] {
        &self.steps
    }

    /// What else came of the tick: commands, tasks, prints and faults.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert!(why.notes()[0].starts_with("it started task 1"));
    /// # antics::Result::Ok(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.whole.notes
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.whole.fmt(f)
    }
}

impl fmt::Debug for Why {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What came of one rule or step in a [`Why`].
///
/// ```
#[doc = with_a_why!()]
/// let fired = why.rules().iter().filter(|finding| finding.fired());
/// assert_eq!(fired.map(antics::Finding::line).collect::<Vec<_>>(), [16, 21]);
/// # antics::Result::Ok(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Finding(antics_engine::Finding);

impl Finding {
    /// The model's own file, or one that it uses.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert_eq!(finding.file(), "model.antics");
    /// # antics::Result::Ok(())
    /// ```
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// Counting from 1.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert_eq!(finding.line(), 16);
    /// # antics::Result::Ok(())
    /// ```
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The state that it is written in.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert_eq!(finding.state(), "Alive");
    /// # antics::Result::Ok(())
    /// ```
    pub fn state(&self) -> &str {
        &self.0.state
    }

    /// The rule or step as it is written, up to its block.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert_eq!(finding.text(), "on hit(damage)");
    /// # antics::Result::Ok(())
    /// ```
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The event that it was tried on, if any, with its sender.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert_eq!(finding.event(), Some("hit(18) from the host"));
    /// # antics::Result::Ok(())
    /// ```
    pub fn event(&self) -> Option<&str> {
        self.0.event.as_deref()
    }

    /// Whether the rule fired, or the step let its `do` go on.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// assert!(finding.fired());
    /// # antics::Result::Ok(())
    /// ```
    pub fn fired(&self) -> bool {
        self.0.fired
    }

    /// What decided that, with the values. It is empty where there is nothing to add.
    ///
    /// ```
    #[doc = with_a_why!()]
    /// let death = why.rules().iter().find(|rule| rule.text() == "when hp <= 0 -> Dead");
    /// assert!(death.unwrap().reason().contains("hp = 12"));
    /// # antics::Result::Ok(())
    /// ```
    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.fired() { "fired" } else { "did not fire" };
        write!(f, "{}:{}: `{}` {verdict}: {}", self.file(), self.line(), self.text(), self.reason())
    }
}
