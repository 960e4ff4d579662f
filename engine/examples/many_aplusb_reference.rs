//! Many A + B with the standard library alone, since the engine's input and output are on trial.

use std::io::{stdin, Read};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut text = String::new();
    stdin().read_to_string(&mut text)?;
    let terms = text.split_ascii_whitespace().skip(1).map(str::parse);
    let terms: Vec<u128> = terms.collect::<Result<_, _>>()?;
    let sums = terms.chunks(2).map(|pair| pair.iter().sum::<u128>());
    print!(
        "{}",
        sums.map(|sum| sum.to_string() + "\n").collect::<String>()
    );
    Ok(())
}
