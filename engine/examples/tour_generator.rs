//! SIZE points, up to 1000, spread evenly over a grid of 1000 by 1000.

mod support;

fn main() {
    support::generate(|random, size, output| {
        let count = size.min(1000);
        output.write_line([count])?;
        (0..count).try_for_each(|_| output.write_line([(); 2].map(|()| random.int(0..=999))))
    });
}
