//! What Linux says of the hardware. Elsewhere it is unknown.

use std::fs::read_to_string;

fn field(file: &str, name: &str) -> Option<String> {
    let text = read_to_string(file).ok()?;
    Some(text.lines().find(|line| line.starts_with(name))?.split_once(':')?.1.trim().into())
}

pub fn describe() -> String {
    let model = field("/proc/cpuinfo", "model name").unwrap_or("An unknown processor".into());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{model}, {cores} cores, {} on {}", std::env::consts::OS, std::env::consts::ARCH)
}

pub fn free_bytes() -> usize {
    let number = |text: String| text.split_whitespace().next()?.parse::<usize>().ok();
    let free = field("/proc/meminfo", "MemAvailable").and_then(number).map(|kilobytes| kilobytes * 1024);
    let container = read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(number);
    free.into_iter().chain(container).min().unwrap_or(usize::MAX)
}
