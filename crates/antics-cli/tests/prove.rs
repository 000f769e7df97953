//! `antics prove`, through the real binary.

mod folder;

use crate::folder::Folder;

const PAGE: &str = include_str!("../../../docs/proofs.md");

fn block(language: &str) -> &str {
    PAGE.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

#[test]
fn the_manuals_claims_get_its_answers_and_its_refutation_is_a_test_that_passes() {
    let folder = Folder::with(&[("knight.antics", block("antics"))]);
    let (line, printed) = block("text").split_once('\n').unwrap();
    let ran = folder.run(line.strip_prefix("$ antics ").unwrap());
    assert_eq!((ran.status, &*ran.out), (1, printed));
    let test = &printed[printed.find("test \"").unwrap()..printed.find("\n}\n").unwrap() + 3];
    folder.write("knight.antics", format!("{}\n{test}", block("antics")));
    assert!(folder.run("test knight.antics").out.ends_with("1 passed, 0 failed\n"));
    assert_eq!(folder.run("prove knight.antics --only wakes").status, 0);
    let ran = folder.run("prove knight.antics --only wakes --budget 5");
    assert!(ran.status == 1 && ran.out.ends_with("0 proved, 0 refuted, 1 unknown\n"), "{}", ran.out);
}

#[test]
fn a_claim_speaks_of_one_machines_states() {
    for (claim, words) in [
        ("never A.X and B.Y", "another machine"),
        ("never A.X or A.X", "m.antics:3"),
        ("A.X can reach A.Z", "`Z`"),
        ("never 1 > 2", "speaks of a machine's states"),
    ] {
        let model = format!("machine A {{ state X }}\nmachine B {{ state Y }}\nprove \"it\": {claim}");
        Folder::with(&[("m.antics", &model)]).fails("prove m.antics", 1, &[words]);
    }
}
