package voxcue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * A word and its place in seconds from the start of the audio, or NaN where a recogniser gave no time.
 *
 * @param channel as a word file names it, or -1
 */
public record Word(double start, double end, String text, int channel) {
  /** A word of no channel. */
  public Word(double start, double end, String text) {
    this(start, end, text, -1);
  }

  /** Reads Vosk, Whisper or WhisperX JSON, CTM, a TextGrid, Audacity labels or CSV. */
  public static List<Word> read(Path file) {
    return read(file, null, null);
  }

  /**
   * The same with two choices, each of which may be null.
   *
   * @param recording which one to read, where the file holds several
   * @param tier a TextGrid's word tier
   */
  public static List<Word> read(Path file, Path recording, String tier) {
    return List.of(Native.readWords(Native.path(file), Native.path(recording), Native.text(tier)));
  }

  static double[] times(List<Word> words) {
    return words.stream().flatMapToDouble(word -> DoubleStream.of(word.start, word.end)).toArray();
  }
}
