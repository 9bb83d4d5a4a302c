//! The call's state. Evidence of anger is gathered second by second and drained by calm speech (a CUSUM test), so one
//! odd word raises no alert, and one quiet word ends none. `benches/alerts.py` measures the constants.

use super::event::CallState;
use super::score::log_odds;

/// The evidence that raises an alert at the middle sensitivity, in seconds of certain anger.
const NEEDED_S: f32 = 1.1;
/// The log-odds over the model's alert threshold at which a second counts in full.
const CERTAIN_LOG_ODDS: f32 = 3.0;
/// How far the threshold's log-odds, and by what factor the needed evidence, move from sensitivity 1 to 0.
const THRESHOLD_RANGE: f32 = 3.0;
const EVIDENCE_RANGE: f32 = 4.0;
/// An alert ends after this much certainly calm speech.
const RELEASE_S: f32 = 5.0;
/// While nobody speaks, evidence for an alert fades at this share of real time.
const FADE: f32 = 0.1;
/// No alert follows the end of one sooner than this.
const COOL_DOWN_S: f64 = 10.0;

/// Turns scores into the call's state.
#[derive(Debug, Clone)]
pub struct Alerts {
    threshold: f32,
    needed_s: f32,
    /// For leaving the present state.
    evidence_s: f32,
    state: CallState,
    heard_to_s: f64,
    quiet_to_s: f64,
}

impl Alerts {
    /// For a model's alert `threshold`, and a `sensitivity` from 0 to 1.
    pub fn new(threshold: f32, sensitivity: f32) -> Self {
        let caution = 0.5 - sensitivity;
        Self {
            threshold: log_odds(threshold, 1.0 - threshold) + THRESHOLD_RANGE * caution,
            needed_s: NEEDED_S * EVIDENCE_RANGE.powf(caution),
            evidence_s: 0.0,
            state: CallState::Unknown,
            heard_to_s: 0.0,
            quiet_to_s: 0.0,
        }
    }

    /// How the call stands.
    pub fn state(&self) -> CallState {
        self.state
    }

    /// Takes the recent `anger` at `end_s` in an utterance of speech that began at `start_s`. Returns whether an alert
    /// begins or ends there.
    pub fn hear(&mut self, start_s: f64, end_s: f64, anger: f32) -> bool {
        let (pause_s, new_s) = ((start_s - self.heard_to_s).max(0.0), (end_s - start_s.max(self.heard_to_s)).max(0.0));
        self.heard_to_s = end_s;
        let strength = ((log_odds(anger, 1.0 - anger) - self.threshold) / CERTAIN_LOG_ODDS).clamp(-1.0, 1.0);
        let gained_s = strength * new_s as f32;
        if self.state == CallState::Angry {
            self.evidence_s = (self.evidence_s - gained_s).max(0.0);
            if self.evidence_s < RELEASE_S {
                return false;
            }
            (self.state, self.quiet_to_s) = (CallState::Calm, end_s + COOL_DOWN_S);
        } else {
            self.state = CallState::Calm;
            let kept_s = (self.evidence_s - FADE * pause_s as f32).max(0.0);
            self.evidence_s = (kept_s + gained_s).clamp(0.0, self.needed_s);
            if self.evidence_s < self.needed_s || end_s < self.quiet_to_s {
                return false;
            }
            self.state = CallState::Angry;
        }
        self.evidence_s = 0.0;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which the state changes, when each score is one second of one long turn.
    fn changes(sensitivity: f32, scores: &[&[f32]]) -> Vec<usize> {
        let mut alerts = Alerts::new(0.5, sensitivity);
        (1..).zip(scores.concat()).filter(|&(s, anger)| alerts.hear(0.0, s as f64, anger)).map(|(s, _)| s).collect()
    }

    #[test]
    fn one_odd_second_raises_no_alert_and_one_calm_second_ends_none() {
        assert!(changes(0.5, &[&[0.01, 1.0, 0.01, 0.01, 1.0, 0.01]]).is_empty());
        assert_eq!(changes(0.5, &[&[1.0; 3], &[0.01], &[1.0; 3]]), [2]);
    }

    #[test]
    fn after_calm_returns_the_next_alert_waits_for_the_cool_down() {
        assert_eq!(changes(0.5, &[&[1.0; 2], &[0.0; 5], &[1.0; 15]]), [2, 7, 17]);
    }

    #[test]
    fn a_higher_sensitivity_alerts_sooner() {
        let first = |sensitivity| changes(sensitivity, &[&[0.9; 60]])[0];
        assert!(first(1.0) < first(0.5) && first(0.5) < first(0.0));
    }
}
