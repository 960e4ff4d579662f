//! Guess the Number (Kattis, interactive): find a secret from 1 to 1000 in ten guesses. After each
//! guess the judge says that the secret is `lower` or `higher`, or that the guess is `correct`.

use engine::guess::{Candidates, Hint};
use engine::io;

fn main() {
    io::run(|input, output| {
        let mut remaining = Candidates::new(1..=1000);
        while let Some(candidates) = remaining {
            output.write_int(candidates.best_guess())?;
            output.write_text("\n")?;
            output.flush()?;
            remaining = match input.read_bytes()? {
                b"lower" => candidates.after(Hint::Lower),
                b"higher" => candidates.after(Hint::Higher),
                b"correct" => return Ok(()),
                _ => return Err(input.unexpected("lower, higher or correct")),
            };
        }
        Err(input.unexpected("a reply that fits the earlier ones"))
    });
}
