//! A stream's recent audio at each analysis rate, and the frames that the detectors share. Frames are made only on
//! demand, so silence costs next to nothing, and only once.

use std::ops::Range;

use super::HOPS_PER_S;
use super::track::Track;
use crate::dsp::pitch::{PitchFrame, PitchTracker};
use crate::dsp::resample::Resampler;
use crate::features::logmel::{MelAnalyser, MelFrame};
use crate::features::{FeatureConfig, prosody};

/// The audio past a hop that its last mel frame reads: 25 ms from at most 5 ms before its end.
const LOOKAHEAD_HOPS: u64 = 2;
/// The gate listens at the lowest rate, so it decides alike for narrow and wide audio.
pub const GATE_RATE_HZ: u32 = 8000;

struct Tape {
    rate_hz: u32,
    resampler: Resampler,
    samples: Track<f32>,
    /// Where the audio ends, if zeros have been put after it.
    padded_from: Option<u64>,
}

impl Tape {
    fn at(&self, hop: u64) -> u64 {
        hop * (u64::from(self.rate_hz) / HOPS_PER_S)
    }

    fn span(&self, hops: &Range<u64>) -> Range<u64> {
        self.at(hops.start)..self.at(hops.end).min(self.padded_from.unwrap_or(u64::MAX))
    }
}

struct Mel {
    rate_hz: u32,
    hop_samples: u64,
    per_hop: u64,
    analyser: MelAnalyser,
    frames: Track<MelFrame>,
}

struct Pitch {
    rate_hz: u32,
    tracker: PitchTracker,
    /// The hop up to which the tracker has had the audio.
    fed: u64,
    frames: Track<PitchFrame>,
}

pub struct Frames {
    tapes: Vec<Tape>,
    mels: Vec<Mel>,
    pitch: Option<Pitch>,
}

fn tape(tapes: &[Tape], rate_hz: u32) -> &Tape {
    tapes.iter().find(|tape| tape.rate_hz == rate_hz).expect("every model's rate has a tape")
}

impl Frames {
    pub fn new(input_rate_hz: u32) -> Self {
        let mut frames = Self { tapes: Vec::new(), mels: Vec::new(), pitch: None };
        frames.want_audio(input_rate_hz, GATE_RATE_HZ);
        frames
    }

    pub fn want_audio(&mut self, input_rate_hz: u32, rate_hz: u32) {
        if self.tapes.iter().all(|tape| tape.rate_hz != rate_hz) {
            let resampler = Resampler::new(input_rate_hz, rate_hz);
            self.tapes.push(Tape { rate_hz, resampler, samples: Track::new(), padded_from: None });
        }
    }

    pub fn want_mel(&mut self, config: &FeatureConfig) {
        if self.find_mel(config).is_none() {
            let (rate_hz, hop_samples) = (config.rate_hz, config.hop_samples() as u64);
            let per_hop = u64::from(rate_hz) / HOPS_PER_S / hop_samples;
            self.mels.push(Mel {
                rate_hz,
                hop_samples,
                per_hop,
                analyser: MelAnalyser::new(rate_hz),
                frames: Track::new(),
            });
        }
    }

    pub fn want_prosody(&mut self, config: &FeatureConfig) {
        self.want_mel(config);
        let rate_hz = config.rate_hz;
        self.pitch = Some(Pitch { rate_hz, tracker: PitchTracker::new(rate_hz), fed: 0, frames: Track::new() });
    }

    fn find_mel(&self, config: &FeatureConfig) -> Option<&Mel> {
        self.mels.iter().find(|mel| (mel.rate_hz, mel.hop_samples) == (config.rate_hz, config.hop_samples() as u64))
    }

    /// Takes input samples, and returns the hop up to which frames can now be made.
    pub fn push(&mut self, samples: &[f32]) -> u64 {
        let hops = self.tapes.iter_mut().map(|tape| {
            tape.resampler.push(samples, &mut tape.samples.items);
            tape.samples.end() / tape.at(1)
        });
        hops.min().unwrap_or(0).saturating_sub(LOOKAHEAD_HOPS)
    }

    /// Changes the input's rate at `grid_s`, the time on the hop grid, which keeps rounding from adding up.
    pub fn set_input_rate(&mut self, input_rate_hz: u32, grid_s: f64) {
        for tape in &mut self.tapes {
            if tape.padded_from.is_none() {
                tape.resampler.finish(&mut tape.samples.items);
                tape.samples.resume((grid_s * f64::from(tape.rate_hz)).round() as u64, 0.0, u64::MAX);
            }
            tape.resampler = Resampler::new(input_rate_hz, tape.rate_hz);
        }
    }

    /// Ends the audio with zeros, and returns the hop after its last sample.
    pub fn pad(&mut self) -> u64 {
        let hops = self.tapes.iter_mut().map(|tape| {
            tape.resampler.finish(&mut tape.samples.items);
            let (end, hop_samples) = (tape.samples.end(), tape.at(1));
            tape.padded_from = Some(end);
            tape.samples.resume(end + (LOOKAHEAD_HOPS + 1) * hop_samples, 0.0, u64::MAX);
            end.div_ceil(hop_samples)
        });
        hops.min().unwrap_or(0)
    }

    /// After [`Self::pad`], the audio goes on at `hop`.
    pub fn resume_audio(&mut self, hop: u64) {
        for tape in &mut self.tapes {
            tape.samples.restart(tape.at(hop));
            tape.padded_from = None;
        }
    }

    /// The frames go on at `hop`. Up to `keep_hops` before it stay, with silence for those never made.
    pub fn resume_frames(&mut self, hop: u64, keep_hops: u64) {
        for mel in &mut self.mels {
            mel.frames.resume(hop * mel.per_hop, crate::features::logmel::SILENCE, keep_hops * mel.per_hop);
        }
        if let Some(pitch) = &mut self.pitch {
            pitch.frames.resume(hop, PitchFrame::default(), keep_hops);
            pitch.fed = hop;
        }
    }

    /// Makes the mel frames before `hop`, and gives the pitch tracker the audio before it.
    pub fn extend(&mut self, hop: u64) {
        for mel in &mut self.mels {
            let (samples, length) = (&tape(&self.tapes, mel.rate_hz).samples, mel.analyser.frame_samples() as u64);
            let starts = (mel.frames.end()..hop * mel.per_hop).map(|frame| frame * mel.hop_samples);
            // Exactly, since doubling would make ten seconds of frames take the room of twenty.
            mel.frames.items.reserve_exact(starts.size_hint().0);
            mel.frames.items.extend(starts.map(|start| mel.analyser.analyse(samples.get(start..start + length))));
        }
        if let Some(pitch) = self.pitch.as_mut().filter(|pitch| pitch.fed < hop) {
            let tape = tape(&self.tapes, pitch.rate_hz);
            pitch.tracker.push(tape.samples.get(tape.span(&(pitch.fed..hop))), &mut pitch.frames.items);
            pitch.fed = hop;
        }
    }

    /// Decides the pitch frames that the tracker still holds back, and starts it afresh.
    pub fn finish_pitch(&mut self) {
        if let Some(pitch) = &mut self.pitch {
            pitch.tracker.finish(&mut pitch.frames.items);
        }
    }

    pub fn forget(&mut self, audio_before: u64, frames_before: u64) {
        self.tapes.iter_mut().for_each(|tape| tape.samples.forget_before(tape.at(audio_before)));
        self.mels.iter_mut().for_each(|mel| mel.frames.forget_before(frames_before * mel.per_hop));
        self.pitch.iter_mut().for_each(|pitch| pitch.frames.forget_before(frames_before));
    }

    pub fn audio(&self, rate_hz: u32, hops: Range<u64>) -> &[f32] {
        let tape = tape(&self.tapes, rate_hz);
        tape.samples.get(tape.span(&hops))
    }

    pub fn mel(&self, config: &FeatureConfig, hops: Range<u64>) -> &[MelFrame] {
        let mel = self.find_mel(config).expect("the detector asked for these frames");
        let samples = tape(&self.tapes, mel.rate_hz).span(&hops);
        mel.frames.get(samples.start / mel.hop_samples..samples.end.div_ceil(mel.hop_samples))
    }

    /// The hops whose prosody can be described.
    pub fn prosody_hops(&self) -> Range<u64> {
        self.pitch.as_ref().map_or(0..0, |pitch| pitch.frames.start()..pitch.frames.end())
    }

    /// The prosody rows of `hops`, with `words` as ranges of those rows.
    pub fn prosody(&self, config: &FeatureConfig, hops: Range<u64>, words: Option<&[Range<usize>]>) -> Vec<f32> {
        let (pitch, mut rows) = (self.pitch.as_ref().expect("the detector asked for pitch"), Vec::new());
        prosody::describe(config, self.mel(config, hops.clone()), pitch.frames.get(hops), words, &mut rows);
        rows
    }
}
