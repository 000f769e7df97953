//! Models that were written for other ends: what a real run of one does is never proved impossible.

use std::collections::BTreeSet;
use std::fs;

use antics_compile::program::{Claim, Proof};
use antics_engine::{Options, Sim};
use antics_prove::{Prover, Verdict};

use crate::build;

#[test]
fn no_state_that_a_run_comes_to_is_proved_out_of_reach() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let paths = ["examples", "tests/language", "tests/classics", "tests/why"]
        .map(|folder| fs::read_dir(format!("{root}/{folder}")).unwrap());
    let mut claims = 0;
    for path in paths.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let Some(program) = fs::read_to_string(&path).ok().and_then(|text| build(&text)) else { continue };
        let Ok(mut sim) = Sim::start(program.clone(), 1, &[], Options::default()) else { continue };
        let mut seen = BTreeSet::new();
        for _ in 0..100 {
            for machine in program.kinds() {
                let agents = sim.agents(machine).take(50).filter(|agent| !agent.is_stopped());
                seen.extend(agents.map(|agent| (machine, Vec::from_iter(agent.leaves()))));
            }
            sim.tick();
        }
        let mut prover = Prover::new(&program, &|_| None, 2000);
        for (machine, leaves) in seen {
            let proof =
                Proof { name: String::new(), span: Default::default(), machine, claim: Claim::Never(leaves) };
            let verdict = prover.prove(&proof);
            assert!(
                !matches!(&verdict, Verdict::Proved { assuming, .. } if assuming.is_empty()),
                "{path:?}: {proof:?}"
            );
            claims += 1;
        }
    }
    assert!(claims > 100, "{claims}");
}
