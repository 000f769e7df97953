//! The oracle of a search. It plays back some choices, makes the first of each that follows, and is then wound on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use antics_compile::sketch::{Question, Site};
use antics_engine::{Likeness, Oracle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pick {
    pub site: usize,
    pub value: i32,
    pub count: i32,
}

#[derive(Default)]
pub struct Reel {
    pub picks: Vec<Pick>,
    pub is_birth: bool,
    /// The agent once it had taken its events, and how many choices had been made by then.
    pub halfway: Option<(Likeness, usize)>,
    /// How many had been made when its states were settled.
    pub settled: Option<usize>,
    /// Whether the world is to spawn the agent.
    pub spawns: bool,
    has_winner: bool,
    played: usize,
    /// The site of each pass that a loop has begun in this tick.
    passes: Vec<usize>,
}

pub struct Tape {
    sites: Vec<Site>,
    reel: Mutex<Reel>,
}

impl Tape {
    pub fn new(sites: &[Site]) -> Tape {
        Tape { sites: sites.to_vec(), reel: Mutex::default() }
    }

    pub fn reel(&self) -> MutexGuard<'_, Reel> {
        self.reel.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next run starts with these choices.
    pub fn load(&self, picks: &[Pick], is_birth: bool) {
        *self.reel() = Reel { picks: picks.to_vec(), is_birth, ..Reel::default() };
    }

    /// Goes on to the next run that has the same first `fixed` choices. Gives whether there is one.
    pub fn wind(&self, fixed: usize) -> bool {
        let mut reel = self.reel();
        (reel.played, reel.halfway, reel.settled) = (0, None, None);
        reel.passes.clear();
        let Some(last) =
            reel.picks.iter().rposition(|pick| pick.value + 1 < pick.count).filter(|&last| last >= fixed)
        else {
            return false;
        };
        reel.picks.truncate(last + 1);
        reel.picks[last].value += 1;
        true
    }
}

impl Oracle for Tape {
    fn choose(&self, site: usize, count: i32, usual: i32) -> i32 {
        let (reel, asks) = (&mut *self.reel(), &self.sites[site].asks);
        let earlier = || reel.picks[..reel.played].iter().find(|pick| pick.site == site);
        match *asks {
            Question::Input { .. } if reel.is_birth && usual >= 0 => return usual,
            Question::Input { .. } if let Some(pick) = earlier() => return pick.value,
            Question::Pass(_) if count == 1 => reel.passes.retain(|&other| other != site),
            Question::Pass(most)
                if reel.passes.iter().filter(|&&other| other == site).count() >= most as usize =>
            {
                return 0;
            }
            Question::Pass(_) => reel.passes.push(site),
            Question::Birth => return reel.spawns.into(),
            Question::Wins { .. } if count == 1 => reel.has_winner = false,
            Question::Wins { .. } if reel.has_winner => return 0,
            Question::Settled => reel.settled = Some(reel.played),
            _ => {}
        }
        if count <= 1 {
            return 0;
        }
        if reel.played == reel.picks.len() {
            reel.picks.push(Pick { site, value: 0, count });
        }
        reel.played += 1;
        let value = reel.picks[reel.played - 1].value;
        reel.has_winner |= matches!(asks, Question::Wins { .. }) && value == 1;
        value
    }

    fn halfway(&self, likeness: Likeness) {
        let mut reel = self.reel();
        reel.halfway = Some((likeness, reel.played));
    }
}
