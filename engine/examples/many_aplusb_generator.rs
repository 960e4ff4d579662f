//! Pairs of every length, often next to a power of ten.

mod support;

fn main() {
    support::generate(|random, size, output| {
        let pairs = random.within(1..=size.saturating_mul(size).min(1_000_000));
        output.write_line([pairs])?;
        for _ in 0..pairs {
            output.write_line([(); 2].map(|()| {
                let power = 10_u64.pow(random.below(19) as u32);
                let any = random.within(0..=power);
                random.pick(&[any, any, power - 1, power])
            }))?;
        }
        Ok(())
    });
}
