//! A number of disks.

mod support;

fn main() {
    support::generate(|random, size, output| output.write_line([random.within(1..=size.min(16))]));
}
