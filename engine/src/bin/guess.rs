//! Guess the Number (Kattis, interactive): find a secret from 1 to 1000 in ten guesses. After each
//! guess the judge says that the secret is `lower` or `higher`, or that the guess is `correct`.

use engine::guess::{Candidates, Hint};
use engine::{fail, input, marker::Word};

/// The hint in a reply, or none if the guess was correct.
fn parse_reply(word: &str) -> Option<Option<Hint>> {
    match word {
        "lower" => Some(Some(Hint::Lower)),
        "higher" => Some(Some(Hint::Higher)),
        "correct" => Some(None),
        _ => None,
    }
}

fn main() {
    let mut remaining = Candidates::new(1..=1000);
    let mut replies = 0;
    while let Some(candidates) = remaining {
        println!("{}", candidates.best_guess());
        input! { reply: with Word("lower, higher or correct", parse_reply) }
        replies += 1;
        match reply {
            Some(hint) => remaining = candidates.after(hint),
            None => return,
        }
    }
    fail(format!("reply {replies} contradicts the earlier ones"));
}
