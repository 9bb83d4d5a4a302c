// tour.c, through the Java binding.
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import voxcue.*;

public class Tour {
  static final int RATE_HZ = 8000;
  static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);
  static final Logger LOG = Logger.getLogger("voxcue");
  static float[] floats;
  static short[] shorts;
  static byte[] codes = new byte[4000];
  static List<Word> words;

  static void line(String name, Object... values) {
    for (Object value : values) {
      double x = value instanceof Number n ? n.doubleValue()
          : value instanceof Enum<?> e ? e.ordinal() : (Boolean) value ? 1 : 0;
      name += Double.isNaN(x) ? " nan" : " " + (long) Math.floor(x * 1e5 + 0.3);
    }
    OUT.println(name);
  }

  static void refused(Runnable action) {
    try {
      action.run();
    } catch (VoxcueException error) {
      OUT.println("error " + (error.status().ordinal() + 1) + " " + error.getMessage());
    }
  }

  static void print(Event event) {
    if (event instanceof Event.Utterance e) {
      line("utterance", e.start(), e.end(), e.label(), e.anger(), e.notAngry(), e.garbage(), e.recent(), e.isFinal(),
          e.secondOpinion());
    } else if (event instanceof Event.Emphasis e) {
      line("emphasis", e.start(), e.end(), e.peak(), e.score(), e.emphasized(), e.wordIndex());
    } else if (event instanceof Event.Alert e) {
      line("alert", e.time(), e.state(), e.anger());
    } else if (event instanceof Event.End e) {
      line("end", e.time());
    }
  }

  static void printResults(SpeechStream stream) {
    stream.poll().forEach(Tour::print);
    var s = stream.stats();
    line("stream", s.state(), s.lastAnger(), s.peakAnger(), s.duration(), s.speech(), s.angry(), s.dropped(),
        s.queued(), s.utterances(), s.emphases(), s.alerts(), s.eventsDropped());
    stream.close();
  }

  static void readRecording(Path path) {
    try (var audio = new AudioReader(path)) {
      floats = audio.read(1 << 20)[0];
      line(audio.codec(), audio.rateHz(), audio.channels(), floats.length);
    }
    shorts = new short[floats.length];
    for (int i = 0; i < floats.length; i++) shorts[i] = (short) (floats[i] * 32768);
    for (int i = 0; i < codes.length; i++) codes[i] = (byte) (i * i / 7);
  }

  static void streams(Engine engine) {
    int frames = floats.length;
    var stream = engine.stream(RATE_HZ);
    for (int at = 0; at < frames; at += 160) stream.push(floats, at, Math.min(frames - at, 160));
    stream.finish();
    printResults(stream);

    stream = engine.stream(
        new SpeechStream.Options().words(true).earlyScores(false).sensitivity(1).wordHistory(Duration.ofSeconds(2)));
    stream.push(shorts, 0, 10 * RATE_HZ);
    stream.addWords(words);
    stream.push(shorts, 10 * RATE_HZ, frames - 10 * RATE_HZ);
    stream.finish();
    printResults(stream);

    var manual = engine.stream(new SpeechStream.Options().emphasis(false).endpointing(false).rateHz(11025));
    manual.push(codes, Encoding.ULAW);
    manual.endUtterance();
    manual.pushGap(11025);
    manual.setRate(16000);
    refused(() -> manual.push(new float[] {1000.5f}));
    manual.push(shorts, 0, 4 * RATE_HZ);
    manual.finish();
    refused(() -> manual.push(shorts));
    printResults(manual);

    stream = engine.stream(new SpeechStream.Options().anger(false).maxEvents(3));
    stream.push(codes, Encoding.ALAW);
    stream.pushReference(Arrays.copyOf(shorts, 4 * RATE_HZ), RATE_HZ);
    for (int at = 0; at + RATE_HZ <= frames; at += RATE_HZ) stream.push(shorts, at, RATE_HZ);
    stream.finish();
    printResults(stream);
  }

  static Rows features(String set) {
    try (var extractor = new Extractor(set, RATE_HZ, 0, 10, 0)) {
      if (set.equals("prosody")) extractor.addWords(words.subList(0, 5));
      extractor.push(shorts, 0, RATE_HZ);
      extractor.push(floats, RATE_HZ, 2 * RATE_HZ);
      extractor.finish();
      Rows rows = extractor.read();
      var layout = extractor.layout();
      line(extractor.columns().get(layout.columns() - 1), rows.columns(), layout.hop(), layout.frame(),
          layout.lookahead(), rows.size(), rows.get(150, 3));
      return rows;
    }
  }

  static void workers() throws InterruptedException {
    try (var engine = new Engine(new Engine.Options().workers(2));
        var stream = engine.stream(new SpeechStream.Options().waitWhenFull(true))) {
      stream.push(shorts);
      stream.finish();
      for (int utterances = 0;;) {
        for (Event event : engine.await(Duration.ofMinutes(1)).get(0).poll()) {
          if (event instanceof Event.Utterance) utterances++;
          if (event instanceof Event.End end) {
            line("workers", utterances, end.time());
            return;
          }
        }
      }
    }
  }

  static void exitWhileBusy(boolean freed) {
    var engine = new Engine(new Engine.Options().workers(2));
    var busy = new SpeechStream[20];
    for (int i = 0; i < busy.length; i++) (busy[i] = engine.stream(RATE_HZ)).push(shorts);
    if (freed) {
      engine.close();
      for (var stream : busy) stream.close();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    System.err.printf("locale %.1f%n", 0.5);
    Path recording = Path.of(args[1]);
    readRecording(recording);
    if (args.length == 2) {
      exitWhileBusy(args[0].equals("freed"));
      return;
    }
    Path wordFile = Path.of(args[2]);
    words = Word.read(wordFile);
    words.forEach(word -> line(word.text(), word.start(), word.end(), word.channel()));

    refused(() -> new Engine(new Engine.Options().angerModel(recording)));
    refused(() -> new Engine(new Engine.Options().emphasisModel(wordFile)));
    refused(() -> new Engine(new Engine.Options().secondOpinion(Path.of("missing-é.onnx"))));
    refused(() -> new Engine(new Engine.Options().runtime(wordFile)));
    refused(() -> new Engine(new Engine.Options().provider(args[1])));
    LOG.setLevel(Level.FINE);
    LOG.setFilter(entry -> {
      OUT.println("log " + (entry.getLevel() == Level.FINE ? 3 : 0) + " " + entry.getMessage());
      return false;
    });
    try (var engine = new Engine(new Engine.Options().secondOpinion(Path.of("second.onnx")))) {
      LOG.setLevel(Level.OFF);
      var info = engine.info();
      OUT.println(String.join(" ", "info", Engine.version(), "" + info.workers(), info.provider(), info.simd(),
          info.runtimeVersion(), info.runtimePath(), info.angerModel(), info.secondOpinion(), info.emphasisModel()));

      streams(engine);
      print(engine.scoreAnger(features("logmel")));
      float[] scores = engine.scoreEmphasis(features("prosody"));
      line("scores", scores[100], scores[150]);
      var s = engine.stats();
      line("engine", s.streamsOpen(), s.streamsTotal(), s.streamsFailed(), s.duration(), s.dropped(),
          s.eventsDropped());
    }
    workers();
  }
}
