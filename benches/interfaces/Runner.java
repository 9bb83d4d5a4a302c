// The Java runner of run.py. See runner.c.
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import voxcue.*;

public class Runner {
  final Engine engine = new Engine();
  String task;
  int rateHz;
  short[][] chunks;

  int detect() {
    var options = new SpeechStream.Options().rateHz(rateHz).earlyScores(false);
    try (var stream = engine.stream(options.anger(!task.equals("emphasis")).emphasis(!task.equals("anger")))) {
      int events = 0;
      for (short[] chunk : chunks) {
        stream.push(chunk);
        events += stream.poll().size();
      }
      stream.finish();
      return events + stream.poll().size();
    }
  }

  int extract() {
    try (var extractor = new Extractor(task, rateHz)) {
      int rows = 0;
      for (short[] chunk : chunks) {
        extractor.push(chunk);
        rows += extractor.read().size();
      }
      extractor.finish();
      return rows + extractor.read().size();
    }
  }

  static int decode(Path path, int chunk) {
    try (var audio = new AudioReader(path)) {
      int frames = 0;
      for (float[][] block; (block = audio.read(chunk)) != null;) frames += block[0].length;
      return frames;
    }
  }

  /** Of all threads, the collector's and the compiler's included. It has steps of 10 ms. */
  static double cpuSeconds() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  void serve() throws IOException {
    for (var jobs = new Scanner(System.in); jobs.hasNext();) {
      task = jobs.next();
      rateHz = jobs.nextInt();
      int chunk = jobs.nextInt(), passes = jobs.nextInt(), items = 0;
      Path path = Path.of(jobs.next());
      var samples = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
      chunks = new short[samples.remaining() / chunk][chunk];
      for (short[] part : chunks) samples.get(part);
      boolean detects = List.of("anger", "emphasis", "both").contains(task);
      double began = cpuSeconds();
      while (passes-- > 0) items = task.equals("decode") ? decode(path, chunk) : detects ? detect() : extract();
      System.out.printf(Locale.ROOT, "%f %d%n", cpuSeconds() - began, items);
    }
  }

  public static void main(String[] args) throws IOException {
    new Runner().serve();
  }
}
