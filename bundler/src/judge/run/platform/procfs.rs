//! What Linux's `/proc` tells of a running process. Where there is none, every figure is zero.

use std::fs;
use std::time::Duration;

use libc::pid_t;

/// How a thread has spent the time in which it was not asleep.
#[derive(Clone, Copy)]
pub struct Times {
    running: Duration,
    pub queued: Duration,
}

impl Times {
    pub fn busy(self) -> Duration {
        self.running + self.queued
    }
}

/// The id and the times of each thread of a process.
pub fn threads(pid: pid_t) -> impl Iterator<Item = (pid_t, Times)> {
    let entries = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten();
    entries.flatten().filter_map(|entry| {
        let stat = fs::read_to_string(entry.path().join("schedstat")).ok()?;
        let mut fields = stat
            .split(' ')
            .map(|field| field.parse().map(Duration::from_nanos));
        let (running, queued) = (fields.next()?.ok()?, fields.next()?.ok()?);
        let id = entry.file_name().to_str()?.parse().ok()?;
        Some((id, Times { running, queued }))
    })
}

/// The greatest `measure` of any thread of a process or of its descendants, such as the program
/// that a script has started.
pub fn of_family(pid: pid_t, measure: fn(Times) -> Duration) -> Duration {
    let with_children = |(thread, times)| {
        let children = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children"));
        let children = children.unwrap_or_default();
        let children = children.split_whitespace().flat_map(str::parse);
        let theirs = children.map(|child| of_family(child, measure)).max();
        measure(times) + theirs.unwrap_or_default()
    };
    threads(pid).map(with_children).max().unwrap_or_default()
}

/// The resident bytes of the stacks of a process.
pub fn stack_in_use(pid: pid_t) -> u64 {
    stack_in(&fs::read_to_string(format!("/proc/{pid}/smaps")).unwrap_or_default())
}

/// The main thread's stack has a name. Any other is the mapping right above a guard page.
fn stack_in(smaps: &str) -> u64 {
    const LARGEST_GUARD: u64 = 64 << 10;
    let (mut total, mut guard_end, mut is_stack) = (0, None, false);
    for line in smaps.lines() {
        let address = |text| u64::from_str_radix(text, 16).ok();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["Rss:", kib, _] if is_stack => total += kib.parse().unwrap_or(0) << 10,
            [range, rights, _, _, _, ref name @ ..]
                if let Some((start, end)) = range.split_once('-') =>
            {
                let (start, end) = (address(start), address(end));
                is_stack = name == ["[stack]"] || name.is_empty() && guard_end == start;
                let is_small = |end: &u64| end - start.unwrap_or(0) <= LARGEST_GUARD;
                guard_end = end.filter(|end| rights == "---p" && is_small(end));
            }
            _ => {}
        }
    }
    total
}

#[cfg(test)]
mod tests {
    #[test]
    fn stacks_are_told_from_the_heap() {
        let smaps = "1000-2000 rw-p 0 00:00 0 [heap]\nRss: 1 kB\n\
            3000-4000 ---p 0 00:00 0\nRss: 0 kB\n4000-9000 rw-p 0 00:00 0\nRss: 2 kB\nVmFlags: rd wr mr mw me\n\
            9000-109000 ---p 0 00:00 0\nRss: 0 kB\n109000-200000 rw-p 0 00:00 0\nRss: 4 kB\n\
            300000-400000 rw-p 0 00:00 0 [stack]\nRss: 8 kB\n";
        assert_eq!(super::stack_in(smaps), 10 << 10);
    }
}
