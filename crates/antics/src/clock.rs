//! Turns a game's seconds into whole ticks.

/// A longer step is a pause, such as a laptop's sleep, and catching up on it would freeze the game.
const LONGEST_STEP: f64 = 10.0;
/// A step this near a whole number of ticks is meant as one: 1/50 in an `f32` falls just short.
const NEAR: f64 = 1e-6;

#[derive(Default)]
pub struct Clock {
    /// The part of a tick that has passed and not been run.
    owed: f64,
}

impl Clock {
    /// How many ticks are due.
    pub fn advance(&mut self, seconds: f64, rate: u32) -> u32 {
        if !seconds.is_finite() || seconds <= 0.0 {
            return 0;
        }
        let ticks = seconds.min(LONGEST_STEP) * f64::from(rate);
        self.owed += if (ticks - ticks.round()).abs() <= ticks * NEAR { ticks.round() } else { ticks };
        let due = (self.owed + NEAR).floor();
        self.owed -= due;
        due as u32
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;

    #[test]
    fn a_frame_of_one_tick_always_runs_one() {
        for rate in 1..=240 {
            let mut clock = Clock::default();
            assert!((0..2000).all(|_| clock.advance((1.0 / rate as f32).into(), rate) == 1), "{rate}");
        }
    }

    #[test]
    fn the_rest_is_carried_over_whatever_comes_between() {
        let mut clock = Clock::default();
        let frame =
            |_| [f64::NAN, -1.0, f64::INFINITY, 1.0 / 144.0].map(|seconds| clock.advance(seconds, 60));
        assert_eq!((0..1440).flat_map(frame).sum::<u32>(), 600);
        assert_eq!([f64::MAX, 0.0].map(|seconds| clock.advance(seconds, 60)), [600, 0]);
    }
}
