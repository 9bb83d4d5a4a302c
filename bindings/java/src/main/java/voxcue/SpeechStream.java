package voxcue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One speaker of one call: push audio, poll events. {@link Engine#stream} makes it. It is safe from any thread. */
public final class SpeechStream extends AudioSink {
  /** The settings of a stream. What is not set keeps the library's default. */
  public static final class Options {
    int rateHz = Native.DEFAULT;
    boolean anger = true;
    boolean emphasis = true;
    boolean words;
    int wordHistoryMs = Native.DEFAULT;
    boolean endpointing = true;
    boolean earlyScores = true;
    float sensitivity = Float.NaN;
    int queueMs = Native.DEFAULT;
    boolean waitWhenFull;
    int idleTimeoutMs = Native.DEFAULT;
    int maxEvents = Native.DEFAULT;

    /** The defaults. */
    public Options() {}

    /** From 8000 (the default) to 192000. */
    public Options rateHz(int value) { rateHz = Native.count("rateHz", value); return this; }

    /** Whether to use the engine's anger model. Default: true. */
    public Options anger(boolean value) { anger = value; return this; }

    /** Whether to use the engine's emphasis model. Default: true. */
    public Options emphasis(boolean value) { emphasis = value; return this; }

    /** Whether emphasis is scored for the words that you add, rather than found as spans. Default: false. */
    public Options words(boolean value) { words = value; return this; }

    /** How late a word may come after its audio. Default: 30 s. */
    public Options wordHistory(Duration value) { wordHistoryMs = Native.millis("wordHistory", value); return this; }

    /** Whether pauses end utterances. Default: true. */
    public Options endpointing(boolean value) { endpointing = value; return this; }

    /** Whether an utterance is also reported once a second while it lasts. Default: true. */
    public Options earlyScores(boolean value) { earlyScores = value; return this; }

    /** How readily alerts fire, from 0 to 1. Default: 0.5. */
    public Options sensitivity(double value) { sensitivity = (float) value; return this; }

    /** With workers: the audio that may wait for them. Default: 2 s. */
    public Options queue(Duration value) { queueMs = Native.millis("queue", value); return this; }

    /** With workers: whether a push to a full queue waits, as suits recordings. Default: false, which drops it. */
    public Options waitWhenFull(boolean value) { waitWhenFull = value; return this; }

    /** With workers: the open utterance ends after this long with no push; zero turns that off. Default: 500 ms. */
    public Options idleTimeout(Duration value) { idleTimeoutMs = Native.millis("idleTimeout", value); return this; }

    /** The events that may wait to be polled. Default: 2048. */
    public Options maxEvents(int value) { maxEvents = Native.count("maxEvents", value); return this; }
  }

  /** The results so far, with times in seconds. The anger scores are NaN until there is speech. */
  public record Stats(Event.State state, float lastAnger, float peakAnger, double duration, double speech, double angry,
      double dropped, double queued, long utterances, long emphases, long alerts, long eventsDropped) {}

  /** The library stops a stream whose engine is freed, so the engine must not be collected first. */
  private final Engine engine;

  SpeechStream(Engine engine, Handle handle) {
    super(handle, Native.TO_STREAM);
    this.engine = engine;
  }

  /** The engine that made it. */
  public Engine engine() {
    return engine;
  }

  /** Says that the time of so many samples has passed with no audio: packet loss, silence suppression or hold. */
  public void pushGap(long samples) {
    handle.run(stream -> Native.streamPushGap(stream, samples));
  }

  /** Gives what the far end says from now on, so that its echo is not taken for the speaker. */
  public void pushReference(short[] samples, int rateHz) {
    int pcm = Encoding.PCM_16.ordinal();
    handle.run(stream -> Native.push(stream, Native.TO_REFERENCE, pcm, samples, false, 0, samples.length, rateHz));
  }

  /** Changes the rate of the audio and gaps that follow. */
  public void setRate(int rateHz) {
    handle.run(stream -> Native.streamSetRate(stream, Native.count("rateHz", rateHz)));
  }

  /** Gives the next words, before or after their audio. Each gets one {@link Event.Emphasis}, in order. */
  public void addWords(List<Word> words) {
    handle.run(stream -> Native.addWords(stream, Native.TO_STREAM, Word.times(words)));
  }

  /** Ends the open utterance here. */
  public void endUtterance() {
    handle.run(Native::streamEndUtterance);
  }

  /** Ends the input. The last event is {@link Event.End}, which with workers comes later: see {@link #drain}. */
  public void finish() {
    handle.run(Native::streamFinish);
  }

  /** Waits until the workers have done all that was given so far. False if the timeout passes first. */
  public boolean drain(Duration timeout) throws InterruptedException {
    return Timeout.await(timeout, ms -> handle.apply(stream -> Native.streamDrain(stream, ms) ? this : null)) != null;
  }

  /** Takes the events that are ready. A stream that has failed gives its events, and then throws the cause. */
  public List<Event> poll() {
    long stream = handle.acquire();
    try {
      Event next = Native.streamPoll(stream, true);
      if (next == null) {
        return List.of();
      }
      List<Event> events = new ArrayList<>();
      for (; next != null; next = Native.streamPoll(stream, false)) {
        events.add(next);
      }
      return events;
    } finally {
      handle.release();
    }
  }

  /** The results so far, those of events not yet polled included. */
  public Stats stats() {
    return handle.apply(Native::streamStats);
  }
}
