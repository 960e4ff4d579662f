//! A secret for the interactor.

mod support;

fn main() {
    support::generate(|random, _, output| output.write_line([random.int(1..=1000)]));
}
