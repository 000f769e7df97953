//! The tasks that have had neither an answer nor an abort.

use antics_compile::program::{AgentId, Parcel};
use hashbrown::HashTable;

use crate::random::mix64;

/// A task, as its host knows it. They count from 1, and no number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u64);

/// An agent, and an index into its machine's task sites.
pub type Site = (AgentId, u32);

/// So many words of arguments are kept with the task itself.
const PLAIN_WORDS: usize = 8;

#[derive(Clone)]
pub enum Arguments {
    Plain(u8, [i32; PLAIN_WORDS]),
    Packed(Box<Parcel>),
}

impl Arguments {
    /// For those that hold no list.
    pub fn plain(words: &[i32]) -> Option<Arguments> {
        let mut kept = [0; PLAIN_WORDS];
        kept.get_mut(..words.len())?.copy_from_slice(words);
        Some(Arguments::Plain(words.len() as u8, kept))
    }

    fn parcel(&self) -> Parcel {
        match self {
            Arguments::Plain(length, words) => Parcel::plain(words[..usize::from(*length)].to_vec()),
            Arguments::Packed(parcel) => (**parcel).clone(),
        }
    }
}

#[derive(Clone)]
struct Task {
    id: TaskId,
    site: Site,
    /// For a host that has loaded the run.
    arguments: Arguments,
}

/// Nothing shows the order of its tables.
#[derive(Clone, Default)]
pub struct Tasks {
    /// One that has ended has the id 0, and its index is among the `free`.
    all: Vec<Task>,
    free: Vec<u32>,
    /// Indices into `all`.
    by_id: HashTable<(u32, u32)>,
    by_site: HashTable<(u32, u32)>,
    /// No task has had a higher site.
    last_site: u32,
    pub started: u64,
}

/// A table's entry keeps this beside its index, so that the table can grow without reading `all`.
fn mark_of_id(id: TaskId) -> u32 {
    mix64(id.0) as u32
}

fn mark_of_site((agent, site): Site) -> u32 {
    mix64(u64::from(agent.number) | u64::from(agent.machine.0 << 16 ^ site) << 32) as u32
}

fn hash(mark: u32) -> u64 {
    u64::from(mark) << 32 | u64::from(mark)
}

impl Tasks {
    pub fn start(&mut self, site: Site, arguments: Arguments) -> TaskId {
        self.started += 1;
        self.insert(TaskId(self.started), site, arguments);
        TaskId(self.started)
    }

    /// The site must have no task, and the id must be new.
    pub fn insert(&mut self, id: TaskId, site: Site, arguments: Arguments) {
        let (task, index) = (Task { id, site, arguments }, self.free.pop().unwrap_or(self.all.len() as u32));
        match self.all.get_mut(index as usize) {
            Some(ended) => *ended = task,
            None => self.all.push(task),
        }
        for (table, mark) in [(&mut self.by_id, mark_of_id(id)), (&mut self.by_site, mark_of_site(site))] {
            table.insert_unique(hash(mark), (mark, index), |&(mark, _)| hash(mark));
        }
        self.last_site = self.last_site.max(site.1);
    }

    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// In the order in which they started.
    pub fn iter(&self) -> impl Iterator<Item = (TaskId, Site, Parcel)> {
        let mut running: Vec<&Task> = self.all.iter().filter(|task| task.id.0 != 0).collect();
        running.sort_unstable_by_key(|task| task.id);
        running.into_iter().map(|task| (task.id, task.site, task.arguments.parcel()))
    }

    pub fn end(&mut self, site: Site) -> Option<TaskId> {
        let mark = mark_of_site(site);
        let is_it = |&(its, index): &(u32, u32)| its == mark && self.all[index as usize].site == site;
        let ((_, index), _) = self.by_site.find_entry(hash(mark), is_it).ok()?.remove();
        let task = &mut self.all[index as usize];
        let id = std::mem::replace(&mut task.id, TaskId(0));
        task.arguments = Arguments::Plain(0, [0; PLAIN_WORDS]);
        self.by_id.find_entry(hash(mark_of_id(id)), |&(_, other)| other == index).ok()?.remove();
        self.free.push(index);
        Some(id)
    }

    pub fn site(&self, id: TaskId) -> Option<Site> {
        let mark = mark_of_id(id);
        let found =
            self.by_id.find(hash(mark), |&(its, index)| its == mark && self.all[index as usize].id == id);
        found.map(|&(_, index)| self.all[index as usize].site)
    }

    pub fn has_started(&self, id: TaskId) -> bool {
        (1..=self.started).contains(&id.0)
    }

    /// In order of site.
    pub fn of(&self, agent: AgentId) -> impl Iterator<Item = (Site, TaskId)> {
        (0..=self.last_site).filter_map(move |site| {
            let (site, mark) = ((agent, site), mark_of_site((agent, site)));
            let found = self
                .by_site
                .find(hash(mark), |&(its, index)| its == mark && self.all[index as usize].site == site);
            found.map(|&(_, index)| (site, self.all[index as usize].id))
        })
    }
}
