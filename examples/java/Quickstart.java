// Prints the anger and emphasis in 8 kHz, 16-bit audio from standard input.
import java.util.Locale;
import voxcue.*;

public class Quickstart {
  public static void main(String[] args) throws java.io.IOException {
    try (var engine = new Engine(); var stream = engine.stream(8000)) {
      byte[] frame = new byte[320];
      for (int length = 1; length > 0;) {
        length = System.in.readNBytes(frame, 0, frame.length);
        if (length > 0) stream.push(frame, 0, length, Encoding.PCM_16);
        else stream.finish();
        for (Event event : stream.poll()) {
          if (event instanceof Event.Utterance said && said.isFinal())
            System.out.printf(Locale.ROOT, "%.2f s anger %.2f%n", said.start(), said.anger());
          if (event instanceof Event.Emphasis span)
            System.out.printf(Locale.ROOT, "%.2f s emphasis %.2f%n", span.start(), span.score());
        }
      }
    }
  }
}
