//! Whether one queue is really better than another: a sequential sign test.
//!
//! In each round every queue runs once, in a random order. If two queues are equal, which of them does
//! better in a round is then a toss of a fair coin, however the machine's speed drifts or jumps.
//!
//! The evidence for a queue is how much likelier its wins and losses are with a coin that favours it
//! than with a fair one. With a fair coin that ratio is a martingale, so by Ville's inequality it
//! *ever* reaches 200 with a chance of 1 in 200 at most. It may thus be looked at after every round,
//! and one of two equal queues is still named in at most 1% of contests.

/// The evidence that a win takes.
const ENOUGH: f64 = 200.0;
/// The coins that favour a queue, as a weight and a chance to win a round. The first finds a wide
/// margin soon, and the second a narrow one in the end.
const COINS: [(f64, f64); 2] = [(2.0 / 3.0, 0.95), (1.0 / 3.0, 0.7)];
/// So many wins in a row are enough.
pub(super) const FEWEST_ROUNDS: usize = 9;

/// Whether `costs` are surely below the `rival`'s, or would be after `more_wins`. Each has a figure for
/// each round, and a draw counts for neither.
fn beats(costs: &[f64], rival: &[f64], more_wins: usize) -> bool {
    let rounds = || costs.iter().zip(rival);
    let wins = (rounds().filter(|(own, other)| own < other).count() + more_wins) as i32;
    let losses = rounds().filter(|(own, other)| own > other).count() as i32;
    let ratio = |chance: f64| (2.0 * chance).powi(wins) * (2.0 - 2.0 * chance).powi(losses);
    COINS.iter().map(|&(weight, chance)| weight * ratio(chance)).sum::<f64>() >= ENOUGH
}

fn leader(costs: &[Vec<f64>], more_wins: usize) -> Option<usize> {
    let queues = || (0..costs.len()).filter(|_| costs.len() > 1);
    queues().find(|&own| {
        queues().all(|other| other == own || beats(&costs[own], &costs[other], more_wins))
    })
}

/// The queue whose costs are surely below those of every other, if there is one.
pub(super) fn winner(costs: &[Vec<f64>]) -> Option<usize> {
    leader(costs, 0)
}

/// Whether there is no winner yet, and `rounds_left` could bring one.
pub(super) fn is_open(costs: &[Vec<f64>], rounds_left: usize) -> bool {
    winner(costs).is_none() && leader(costs, rounds_left).is_some()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Gives the factor by which the machine slows a run, from the run's place in the contest.
    type Noise = fn(&mut Rng, usize) -> f64;

    const NOISES: [Noise; 5] = [
        |random, _| 1.0 + 0.3 * random.f64(),
        // Two speeds, with many draws.
        |random, _| if random.bool() { 1.0 } else { 2.0 },
        // Rare, long stalls.
        |random, _| 1.0 / (1.0 - random.f64()).powf(0.2),
        // A machine that gets slower and slower.
        |_, run| 1.0 + run as f64,
        // Every other run is slow.
        |_, run| 1.0 + (run % 2) as f64,
    ];

    /// How many of 1,000 contests each queue wins.
    fn wins<const N: usize>(true_costs: [f64; N], noise: Noise) -> [usize; N] {
        let (mut random, mut wins) = (Rng::with_seed(1), [0; N]);
        for _ in 0..1000 {
            let mut costs = vec![Vec::new(); N];
            for round in 0..40 {
                let mut order: [usize; N] = std::array::from_fn(|queue| queue);
                random.shuffle(&mut order);
                for (turn, queue) in order.into_iter().enumerate() {
                    costs[queue].push(true_costs[queue] * noise(&mut random, round * N + turn));
                }
                if !is_open(&costs, 39 - round) {
                    break;
                }
            }
            winner(&costs).into_iter().for_each(|queue| wins[queue] += 1);
        }
        wins
    }

    #[test]
    fn equal_queues_seldom_have_a_winner_whatever_the_noise() {
        for noise in NOISES {
            assert!(wins([1.0; 2], noise).iter().sum::<usize>() < 20);
            assert!(wins([1.0, 1.0, 9.0], noise).iter().sum::<usize>() < 20);
        }
    }

    #[test]
    fn a_real_margin_is_found() {
        assert_eq!(wins([3.0, 1.0, 2.0], NOISES[0]), [0, 1000, 0]);
        let [better, worse] = wins([1.0, 1.15], NOISES[0]);
        assert!(better > 950 && worse == 0, "{better}, {worse}");
        assert!(wins([1.0, 2.0], NOISES[2])[0] > 990);
    }

    #[test]
    fn a_win_takes_the_fewest_rounds_and_a_rival() {
        let after = |rounds| [vec![1.0; rounds], vec![9.0; rounds]];
        assert_eq!(winner(&after(FEWEST_ROUNDS - 1)), None);
        assert_eq!(winner(&after(FEWEST_ROUNDS)), Some(0));
        assert_eq!(winner(&after(FEWEST_ROUNDS)[..1]), None);
        assert!(is_open(&after(3), FEWEST_ROUNDS - 3) && !is_open(&after(3), FEWEST_ROUNDS - 4));
    }
}
