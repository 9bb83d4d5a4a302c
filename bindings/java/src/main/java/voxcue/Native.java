package voxcue;

import java.lang.System.Logger.Level;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The functions of src/main/c, and what they call back. Strings cross as bytes, since JNI's UTF-8 is not C's. */
final class Native {
  /** An option that keeps the library's default. */
  static final int DEFAULT = -1;

  static final int TO_STREAM = 0;
  static final int TO_REFERENCE = 1;
  static final int TO_EXTRACTOR = 2;

  private static final Charset PATHS = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
  private static final Event.Label[] LABELS = Event.Label.values();
  private static final Event.State[] STATES = Event.State.values();

  static {
    System.loadLibrary("voxcue_jni");
  }

  private Native() {}

  static VoxcueException badArgument(String message) {
    return new VoxcueException(VoxcueException.Status.ARGUMENT, message);
  }

  static int count(String name, long value) {
    if (value < 0 || value > Integer.MAX_VALUE) {
      throw badArgument(name + " is " + value + ", which is out of range");
    }
    return (int) value;
  }

  static int millis(String name, Duration value) {
    return count(name + " in milliseconds", TimeUnit.MILLISECONDS.convert(value));
  }

  static byte[] path(Path path) {
    return path == null ? null : (path + "\0").getBytes(PATHS);
  }

  static byte[] text(String text) {
    if (text != null && text.indexOf(0) >= 0) {
      throw badArgument("a name holds a NUL character");
    }
    return text == null ? null : (text + "\0").getBytes(StandardCharsets.UTF_8);
  }

  private static String string(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  private static Event.Label label(int code) {
    return LABELS[code < LABELS.length ? code : 0];
  }

  private static Event.State state(int code) {
    return STATES[code < STATES.length ? code : 0];
  }

  /** What the engine has loaded goes to DEBUG, since the JDK prints INFO by default. */
  private static void log(int level, String message) {
    System.getLogger("voxcue").log(level == 1 ? Level.ERROR : level == 2 ? Level.WARNING : Level.DEBUG, message);
  }

  static native String version();

  static native long engineNew(int workers, boolean anger, boolean emphasis, byte[] angerModel, byte[] emphasisModel,
      byte[] secondOpinion, byte[] runtime, byte[] provider, int device, int memoryLimitMib);
  static native void engineFree(long engine);
  static native Engine.Info engineInfo(long engine);
  static native Engine.Stats engineStats(long engine);
  static native long[] engineWait(long engine, int timeoutMs);
  static native Event.Utterance scoreAnger(long engine, byte[] set, float[] rows, int columns);
  static native float[] scoreEmphasis(long engine, byte[] set, float[] rows, int columns);

  static native long streamNew(long engine, long tag, int rateHz, boolean anger, boolean emphasis, boolean words,
      int wordHistoryMs, boolean endpointing, boolean earlyScores, float sensitivity, int queueMs, boolean waitWhenFull,
      int idleTimeoutMs, int maxEvents);
  static native void streamFree(long stream);
  static native void streamPushGap(long stream, long samples);
  static native void streamSetRate(long stream, int rateHz);
  static native void streamEndUtterance(long stream);
  static native void streamFinish(long stream);
  static native boolean streamDrain(long stream, int timeoutMs);
  /** The next event or null. Unless {@code throwing}, a failure is null too, and is left for the next poll. */
  static native Event streamPoll(long stream, boolean throwing);
  static native SpeechStream.Stats streamStats(long stream);

  /** {@code memory} is a direct buffer or a primitive array, and the caller has checked its bounds. */
  static native boolean push(long handle, int target, int encoding, Object memory, boolean direct, long offsetBytes,
      int count, int referenceRateHz);
  static native void addWords(long handle, int target, double[] times);

  static native long extractorNew(byte[] set, int rateHz, int analysisRateHz, int hopMs, int mfccs);
  static native void extractorFree(long extractor);
  static native Extractor.Layout extractorLayout(long extractor);
  static native String columnName(long extractor, int column);
  static native void extractorFinish(long extractor);
  /** Null if no row is ready. Two threads must not read at once. */
  static native float[] extractorRead(long extractor, int columns);

  static native long audioOpen(byte[] path);
  static native void audioFree(long audio);
  static native AudioReader.Info audioInfo(long audio);
  static native float[][] audioRead(long audio, int channels, int frames);
  static native Word[] readWords(byte[] path, byte[] recording, byte[] tier);
}
