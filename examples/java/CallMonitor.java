// Watches many calls with one engine: each recording is pushed by a thread of its own, as a media server would, and one
// thread reports the alerts and results of all.
//
//   java -cp voxcue.jar CallMonitor.java RECORDING...
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import voxcue.AudioReader;
import voxcue.Engine;
import voxcue.Event;
import voxcue.SpeechStream;

public class CallMonitor {
  public static void main(String[] recordings) throws InterruptedException {
    try (var engine = new Engine(new Engine.Options().workers(Runtime.getRuntime().availableProcessors()))) {
      Map<SpeechStream, String> calls = new HashMap<>();
      for (String recording : recordings) {
        var audio = new AudioReader(Path.of(recording));
        // A live call would leave waitWhenFull off, so that its media thread never waits.
        var stream = engine.stream(new SpeechStream.Options().rateHz(audio.rateHz()).waitWhenFull(true));
        calls.put(stream, recording);
        new Thread(() -> play(audio, stream), recording).start();
      }
      while (!calls.isEmpty()) {
        for (SpeechStream stream : engine.await(Duration.ofSeconds(1))) {
          for (Event event : stream.poll()) {
            if (event instanceof Event.Alert alert) {
              System.out.printf(Locale.ROOT, "%s: %s at %.1f s%n", calls.get(stream), alert.state(), alert.time());
            } else if (event instanceof Event.End) {
              float peak = stream.stats().peakAnger();
              System.out.printf(Locale.ROOT, "%s: ended, peak anger %.2f%n", calls.remove(stream), peak);
              stream.close();
            }
          }
        }
      }
    }
  }

  /** The first channel is taken for the customer's. */
  private static void play(AudioReader audio, SpeechStream stream) {
    try (audio) {
      for (float[][] frame; (frame = audio.read(audio.rateHz() / 50)) != null;) {
        stream.push(frame[0]);
      }
    } finally {
      stream.finish();
    }
  }
}
