package voxcue;

/** What a stream reports. Times are seconds from its start. */
public sealed interface Event {
  /** The class of an utterance, in the order of the C API's codes. */
  enum Label {
    /** The anger detector is off. */
    NONE,
    NOT_ANGRY,
    ANGRY,
    /** Noise, tones, music and other sound that is not speech. */
    GARBAGE
  }

  /** How a call stands, in the order of the C API's codes. */
  enum State {
    /** No speech has been scored. */
    UNKNOWN,
    CALM,
    ANGRY
  }

  /**
   * A stretch of sound. With the anger detector off, its probabilities are NaN.
   *
   * @param recent the probability of anger in its last two seconds, which alerts follow
   * @param isFinal false for an early score of an utterance that goes on
   * @param secondOpinion whether the second opinion decided
   */
  record Utterance(double start, double end, Label label, float anger, float notAngry, float garbage, float recent,
      boolean isFinal, boolean secondOpinion) implements Event {}

  /**
   * A word's emphasis, or without word timings an emphasised span.
   *
   * @param score NaN for a word that cannot be scored
   * @param wordIndex the word's place among all that the stream was given, or -1 for a span
   */
  record Emphasis(double start, double end, double peak, float score, boolean emphasized, long wordIndex)
      implements Event {}

  /** The call turned angry, or calm again. */
  record Alert(double time, State state, float anger) implements Event {}

  /** Audio that was dropped because the workers were behind. */
  record Gap(double start, double end) implements Event {}

  /** The last event of a finished stream. */
  record End(double time) implements Event {}
}
