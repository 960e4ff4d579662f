use engine::guess::{Candidates, Hint};

#[test]
fn every_secret_is_found_in_ten_guesses() {
    for secret in 1..=1000 {
        let reply = |candidates: &Candidates| match candidates.best_guess() > secret {
            true => candidates.after(Hint::Lower),
            false => candidates.after(Hint::Higher),
        };
        let mut rounds = std::iter::successors(Candidates::new(1..=1000), reply).take(10);
        assert!(rounds.any(|round| round.best_guess() == secret), "{secret}");
    }
}

#[test]
fn contradictions_leave_no_candidates() {
    for only in [0, 500, u32::MAX] {
        let candidates = Candidates::new(only..=only).unwrap();
        assert!(candidates.after(Hint::Lower).is_none());
        assert!(candidates.after(Hint::Higher).is_none());
    }
}
