package voxcue;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Models, runtime and workers. Make one, and share it between all calls and threads.
 *
 * <p>It logs to the {@link System.Logger} "voxcue". A worker's message is logged during your next call.
 */
public final class Engine implements AutoCloseable {
  /** The settings of an engine. */
  public static final class Options {
    private int workers;
    private boolean anger = true;
    private boolean emphasis = true;
    private Path angerModel;
    private Path emphasisModel;
    private Path secondOpinion;
    private Path runtime;
    private String provider;
    private int device;
    private int memoryLimitMib;

    /** The defaults. */
    public Options() {}

    /** Threads that analyse the streams, for live calls. Default: 0, with which each push does its own work. */
    public Options workers(int value) { workers = Native.count("workers", value); return this; }

    /** Whether to load an anger model. Default: true. */
    public Options anger(boolean value) { anger = value; return this; }

    /** Whether to load an emphasis model. Default: true. */
    public Options emphasis(boolean value) { emphasis = value; return this; }

    /** In place of the embedded model. */
    public Options angerModel(Path value) { angerModel = value; return this; }

    /** In place of the embedded model. */
    public Options emphasisModel(Path value) { emphasisModel = value; return this; }

    /** A larger anger model, for the utterances that the first one doubts or finds angry. */
    public Options secondOpinion(Path value) { secondOpinion = value; return this; }

    /** ONNX Runtime's library, in place of the usual look-up. */
    public Options runtime(Path value) { runtime = value; return this; }

    /** "cpu" (the default) or "cuda". */
    public Options provider(String value) { provider = value; return this; }

    /** The CUDA device. Default: 0. */
    public Options device(int value) { device = Native.count("device", value); return this; }

    /** The most GPU memory for each model. Default: 0, for no limit. */
    public Options memoryLimitMib(int value) { memoryLimitMib = Native.count("memoryLimitMib", value); return this; }
  }

  /** What an engine runs on, and with. What is not loaded is null. */
  public record Info(int workers, String provider, String simd, String runtimeVersion, String runtimePath,
      String angerModel, String secondOpinion, String emphasisModel) {}

  /** An engine's counters since it was made, with times in seconds. */
  public record Stats(int streamsOpen, long streamsTotal, long streamsFailed, double duration, double dropped,
      long eventsDropped, long inferences, long batches) {}

  private final Handle handle;
  private final AtomicLong tags = new AtomicLong();
  private final Map<Long, WeakReference<SpeechStream>> streams = new ConcurrentHashMap<>();

  /** With the embedded models, and no workers. */
  public Engine() {
    this(new Options());
  }

  /** Loads the runtime and the models, and starts the workers. */
  public Engine(Options o) {
    long made = Native.engineNew(o.workers, o.anger, o.emphasis, Native.path(o.angerModel),
        Native.path(o.emphasisModel), Native.path(o.secondOpinion), Native.path(o.runtime), Native.text(o.provider),
        o.device, o.memoryLimitMib);
    handle = new Handle("Engine", made, Native::engineFree);
  }

  /** The library's version. */
  public static String version() {
    return Native.version();
  }

  /** A stream for one speaker at {@code rateHz}. */
  public SpeechStream stream(int rateHz) {
    return stream(new SpeechStream.Options().rateHz(rateHz));
  }

  /** A stream for one speaker. */
  public SpeechStream stream(SpeechStream.Options o) {
    long tag = tags.getAndIncrement();
    long made = handle.apply(engine -> Native.streamNew(engine, tag, o.rateHz, o.anger, o.emphasis, o.words,
        o.wordHistoryMs, o.endpointing, o.earlyScores, o.sensitivity, o.queueMs, o.waitWhenFull, o.idleTimeoutMs,
        o.maxEvents));
    var listed = streams;
    var stream = new SpeechStream(this, new Handle("SpeechStream", made, address -> {
      listed.remove(tag);
      Native.streamFree(address);
    }));
    streams.put(tag, new WeakReference<>(stream));
    return stream;
  }

  /** Waits for streams that have events or have failed; poll each. Empty if the timeout passes first. */
  public List<SpeechStream> await(Duration timeout) throws InterruptedException {
    List<SpeechStream> ready = new ArrayList<>();
    Timeout.await(timeout, ms -> {
      for (long tag : handle.apply(engine -> Native.engineWait(engine, ms))) {
        WeakReference<SpeechStream> listed = streams.get(tag);
        SpeechStream stream = listed == null ? null : listed.get();
        if (stream != null) {
          ready.add(stream);
        }
      }
      return ready.isEmpty() ? null : ready;
    });
    return ready;
  }

  /** Scores one utterance from its rows of the anger model's feature set. The result's times are NaN. */
  public Event.Utterance scoreAnger(Rows rows) {
    return handle.apply(engine -> Native.scoreAnger(engine, Native.text(rows.set()), rows.values(), rows.columns()));
  }

  /**
   * The probability of emphasis for each of one utterance's rows. They must have the model's feature set and
   * analysis rate, which for the embedded one are prosody and 8000 Hz.
   */
  public float[] scoreEmphasis(Rows rows) {
    return handle.apply(engine -> Native.scoreEmphasis(engine, Native.text(rows.set()), rows.values(), rows.columns()));
  }

  /** What it runs on, and with. */
  public Info info() {
    return handle.apply(Native::engineInfo);
  }

  /** Its counters. */
  public Stats stats() {
    return handle.apply(Native::engineStats);
  }

  /** Joins the workers. Its streams then refuse input, and can still be polled. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }
}
