package voxcue;

import java.util.List;
import java.util.stream.IntStream;

/** Features alone: push audio, read rows. It needs no engine and no ONNX Runtime. */
public final class Extractor extends AudioSink {
  /** Row t begins at t * hop seconds, describes frame seconds, and comes at most lookahead after its start. */
  public record Layout(int columns, double hop, double frame, double lookahead) {}

  private final String set;
  private final Layout layout;
  private final Rows none;

  /** {@code set} is "logmel", "compare", "compare-functionals", "prosody" or "waveform". */
  public Extractor(String set, int rateHz) {
    this(set, rateHz, 0, 0, 0);
  }

  /**
   * With further settings, for each of which 0 is the default.
   *
   * @param analysisRateHz 8000 or 16000; by default 8 kHz audio is analysed at its own rate, and other at 16 kHz
   * @param hopMs for prosody, 5 (the default) or 10
   * @param mfccs for prosody, 12 (the default) or 36
   */
  public Extractor(String set, int rateHz, int analysisRateHz, int hopMs, int mfccs) {
    super(new Handle("Extractor", Native.extractorNew(Native.text(set), rateHz, analysisRateHz, hopMs, mfccs),
        Native::extractorFree), Native.TO_EXTRACTOR);
    this.set = set;
    layout = handle.apply(Native::extractorLayout);
    none = new Rows(set, layout.columns(), new float[0]);
  }

  /** The shape and timing of the rows. */
  public Layout layout() {
    return layout;
  }

  /** The columns' names, in order. */
  public List<String> columns() {
    IntStream all = IntStream.range(0, layout.columns());
    return handle.apply(from -> all.mapToObj(i -> Native.columnName(from, i)).toList());
  }

  /** Gives the prosody set its words, in order and before their audio. */
  public void addWords(List<Word> words) {
    handle.run(extractor -> Native.addWords(extractor, Native.TO_EXTRACTOR, Word.times(words)));
  }

  /** Makes the remaining rows. The next push starts a new recording at time 0. */
  public void finish() {
    handle.run(Native::extractorFinish);
  }

  /** Takes the rows that are ready. */
  public synchronized Rows read() {
    float[] values = handle.apply(extractor -> Native.extractorRead(extractor, layout.columns()));
    return values == null ? none : new Rows(set, layout.columns(), values);
  }
}
