use crate::cases::{CASES, Case};
use crate::peers::{PEERS, Peer};

/// The smallest at which every model's params are in range.
const FEWEST_AGENTS: usize = 10;

pub struct Options {
    pub cases: Vec<&'static Case>,
    pub sizes: Vec<usize>,
    pub peers: Vec<&'static Peer>,
    pub rounds: usize,
    /// In seconds.
    pub budget: f64,
}

pub fn usage() -> String {
    let models: Vec<_> = CASES.iter().map(|case| case.model).collect();
    let peers: Vec<_> = PEERS.iter().map(|peer| peer.key).collect();
    format!(
        "Usage: antics-bench [OPTION]...

  --models LIST     of {}
  --sizes LIST      numbers of agents (10,1000,100000,1000000)
  --peers LIST      beside Antics and plain Rust: none, or of {}
  --rounds NUMBER   how many times each is measured, for a median (5)
  --budget SECONDS  a peer is left out where one run would take longer (60)",
        models.join(","),
        peers.join(",")
    )
}

fn pick<T>(all: &'static [T], list: &str, key: fn(&T) -> &str) -> Result<Vec<&'static T>, String> {
    let find = |name| all.iter().find(|item| key(item) == name).ok_or(format!("`{name}` is not in the list"));
    list.split(',').map(find).collect()
}

fn number(text: &str, least: usize) -> Result<usize, String> {
    let number = text.replace('_', "").parse().ok().filter(|&number| number >= least);
    number.ok_or(format!("`{text}` is not a whole number of {least} or more"))
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Options, String> {
        let (cases, peers) = (CASES.iter().collect(), PEERS.iter().collect());
        let sizes = vec![10, 1_000, 100_000, 1_000_000];
        let mut options = Options { cases, sizes, peers, rounds: 5, budget: 60.0 };
        while let Some(flag) = arguments.next() {
            let value = arguments.next().unwrap_or_default();
            options.set(&flag, &value).map_err(|why| format!("{flag}: {why}"))?;
        }
        // Each size foretells the cost of the next.
        options.sizes.sort_unstable();
        Ok(options)
    }

    fn set(&mut self, flag: &str, value: &str) -> Result<(), String> {
        match flag {
            "--models" => self.cases = pick(CASES, value, |case| case.model)?,
            "--sizes" => {
                self.sizes =
                    value.split(',').map(|size| number(size, FEWEST_AGENTS)).collect::<Result<_, _>>()?;
            }
            "--peers" if value == "none" => self.peers.clear(),
            "--peers" => self.peers = pick(PEERS, value, |peer| peer.key)?,
            "--rounds" => self.rounds = number(value, 1)?,
            "--budget" => self.budget = number(value, 1)? as f64,
            _ => return Err("there is no such option".into()),
        }
        Ok(())
    }
}
