//! Which thing of a save is which thing of the model: by name, or for rules and steps by their text.
//!
//! Each function gives, for each saved thing, the index of the model's.

use std::collections::{BTreeMap, VecDeque};

pub type Pairs = Vec<Option<usize>>;

/// A heading's sort, if that counts, and some of its text.
type Key<'a> = (Vec<&'a str>, &'a str);

/// Past so many pairs of steps, those of one text are simply taken in order.
const MAX_TABLE: usize = 1 << 22;

/// `new` has each name with its earlier ones, which count only if the save has nothing left by the name itself.
pub fn by_name(old: &[&str], new: &[(&str, &[String])]) -> Pairs {
    let mut free: BTreeMap<&str, usize> = old.iter().copied().zip(0..).collect();
    let (mut pairs, mut is_paired) = (vec![None; old.len()], vec![false; new.len()]);
    let renamed: Vec<usize> = (0..new.len()).filter(|&index| !new[index].1.is_empty()).collect();
    // One rename may free the name that another gives up, as in `C was B` with `B was A`.
    while let Some((index, earlier)) = renamed.iter().find_map(|&index| {
        let (name, earlier) = new[index];
        let is_open = !is_paired[index] && !free.contains_key(name);
        Some((index, earlier.iter().find(|earlier| is_open && free.contains_key(earlier.as_str()))?))
    }) {
        free.remove(earlier.as_str()).into_iter().for_each(|old| pairs[old] = Some(index));
        is_paired[index] = true;
    }
    for index in (0..new.len()).filter(|&index| !is_paired[index]) {
        free.remove(new[index].0).into_iter().for_each(|old| pairs[old] = Some(index));
    }
    pairs
}

/// Pairs those that are left and have equal keys: in order, or with `only_alone` if each is the only one.
pub fn by_key<K: Ord>(
    pairs: &mut Pairs,
    old: impl Fn(usize) -> Option<K>,
    new: impl Iterator<Item = (usize, K)>,
    only_alone: bool,
) {
    let taken: std::collections::BTreeSet<usize> = pairs.iter().flatten().copied().collect();
    let mut groups: BTreeMap<K, (Vec<usize>, VecDeque<usize>)> = BTreeMap::new();
    for (index, key) in new.filter(|(index, _)| !taken.contains(index)) {
        groups.entry(key).or_default().1.push_back(index);
    }
    for index in (0..pairs.len()).filter(|&index| pairs[index].is_none()) {
        old(index).and_then(|key| groups.get_mut(&key)).into_iter().for_each(|group| group.0.push(index));
    }
    for (old, new) in groups.into_values().filter(|(old, new)| !only_alone || old.len() + new.len() == 2) {
        old.into_iter().zip(new).for_each(|(old, new)| pairs[old] = Some(new));
    }
}

/// What sets a rule off: its heading up to its arrow.
pub fn trigger(heading: &str) -> &str {
    heading.split(" -> ").next().unwrap_or(heading)
}

/// What sort of rule or step it is: `after … -> Idle`, `move_to`, `wait until`, `let x`.
fn sort(heading: &str) -> Vec<&str> {
    let has_two = ["let ", "var ", "for ", "wait until "].iter().any(|word| heading.starts_with(word));
    let arrow = heading.split_once(" -> ").map(|(_, arrow)| arrow);
    heading.split(' ').take(1 + usize::from(has_two)).chain(arrow).collect()
}

/// The same text pairs first, wherever it has moved. What is left has been edited, and pairs where that is plain.
pub fn by_heading(old: &[&str], new: &[&str]) -> Pairs {
    let mut pairs = in_step(old, new);
    let tiers: [fn(&str) -> Option<Key>; 3] = [
        |text| Some((Vec::new(), text)),
        |text| Some((Vec::new(), trigger(text))),
        |text| Some((sort(text), text.split_once(" -> ")?.1)),
    ];
    for key in tiers {
        by_key(
            &mut pairs,
            |index| key(old[index]),
            (0..new.len()).filter_map(|index| Some((index, key(new[index])?))),
            false,
        );
    }
    // An edited one still lies between the same neighbours.
    let mut gaps = (vec![None; old.len()], vec![None; new.len()]);
    pairs.iter().flatten().for_each(|&index| gaps.1[index] = Some(index));
    (1..new.len()).for_each(|index| gaps.1[index] = gaps.1[index].or(gaps.1[index - 1]));
    (0..old.len()).for_each(|index| {
        gaps.0[index] = pairs[index].or(index.checked_sub(1).and_then(|last| gaps.0[last]))
    });
    let placed = (0..new.len()).map(|index| (index, (gaps.1[index], sort(new[index]))));
    by_key(&mut pairs, |index| Some((gaps.0[index], sort(old[index]))), placed, false);
    by_key(&mut pairs, |index| Some(sort(old[index])), new.iter().map(|text| sort(text)).enumerate(), true);
    pairs
}

/// Their longest common subsequence, which tells twins apart by what stands round them.
fn in_step(old: &[&str], new: &[&str]) -> Pairs {
    if old == new {
        return (0..old.len()).map(Some).collect();
    }
    let (mut pairs, width) = (vec![None; old.len()], new.len() + 1);
    if (old.len() + 1).saturating_mul(width) > MAX_TABLE {
        return pairs;
    }
    let mut longest = vec![0_u32; (old.len() + 1) * width];
    for (a, b) in (0..old.len()).rev().flat_map(|a| (0..new.len()).rev().map(move |b| (a, b))) {
        let at = a * width + b;
        longest[at] = if old[a] == new[b] {
            1 + longest[at + width + 1]
        } else {
            longest[at + width].max(longest[at + 1])
        };
    }
    let (mut a, mut b) = (0, 0);
    while a < old.len() && b < new.len() {
        let at = a * width + b;
        if old[a] == new[b] {
            pairs[a] = Some(b);
            (a, b) = (a + 1, b + 1);
        } else if longest[at + width] >= longest[at + 1] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_counts_only_for_a_save_from_before_it() {
        let [a, b] = [["A".to_string()], ["B".to_string()]];
        let model = [("A", &[][..]), ("B", &a), ("C", &b)];
        assert_eq!(by_name(&["A", "B"], &model), [Some(1), Some(2)]);
        assert_eq!(by_name(&["A", "B", "C"], &model), [Some(0), Some(1), Some(2)]);
    }

    #[test]
    fn twins_are_told_apart_by_their_neighbours() {
        let old = ["a ( )", "wait 1 s", "b ( )", "wait 1 s"];
        assert_eq!(by_heading(&old, &[&["wait 1 s"], &old[..]].concat()), [1, 2, 3, 4].map(Some));
        assert_eq!(by_heading(&old, &["a ( )", "wait 2 s", "b ( )", "wait 3 s"]), [0, 1, 2, 3].map(Some));
        assert_eq!(by_heading(&old, &old[2..]), [None, None, Some(0), Some(1)]);
    }
}
