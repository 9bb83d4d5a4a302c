// What the Java binding adds to the C API: closing, buffers, waits and the log. Run it with -ea and a recording.
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.logging.Logger;
import voxcue.*;

public class HandlesTest {
  static final Duration LONG = Duration.ofMinutes(5);
  static final Logger LOG = Logger.getLogger("voxcue");
  static float[] speech;

  interface Action {
    void run() throws Exception;
  }

  static void fails(VoxcueException.Status status, Action action) {
    try {
      action.run();
      throw new AssertionError("it succeeded");
    } catch (Exception error) {
      assert error instanceof VoxcueException failure && failure.status() == status : error;
    }
  }

  static void isClosed(Action action) {
    fails(VoxcueException.Status.STATE, action);
  }

  static CompletableFuture<Void> inThread(Runnable action) {
    return CompletableFuture.runAsync(action, task -> new Thread(task).start());
  }

  static void closingTwiceIsHarmlessAndUseAfterCloseThrows(Path recording) throws Exception {
    var engine = new Engine();
    var stream = engine.stream(8000);
    var extractor = new Extractor("logmel", 8000);
    var audio = new AudioReader(recording);
    for (AutoCloseable handle : List.of(stream, stream, engine, engine, extractor, extractor, audio, audio)) {
      handle.close();
    }
    for (Action use : List.<Action>of(() -> stream.push(speech), stream::poll, stream::finish, stream::stats,
        () -> stream.drain(LONG), engine::info, () -> engine.stream(8000), () -> engine.await(LONG), extractor::read,
        () -> extractor.push(speech), () -> audio.read(1))) {
      isClosed(use);
    }
  }

  static void aStreamOutlivesItsEngine() {
    var engine = new Engine();
    try (var stream = engine.stream(8000)) {
      stream.push(speech);
      engine.close();
      isClosed(() -> stream.push(speech));
      assert !stream.poll().isEmpty();
    }
  }

  static void closingDuringAPushEndsThePushesWithAnError() throws InterruptedException, ExecutionException {
    for (int round = 0; round < 12; round++) {
      var engine = new Engine(new Engine.Options().workers(round % 3));
      var stream = engine.stream(new SpeechStream.Options().waitWhenFull(true));
      var pushing = new CountDownLatch(2);
      Runnable push = () -> isClosed(() -> {
        for (;; pushing.countDown()) stream.push(speech);
      });
      var others = CompletableFuture.allOf(inThread(push), inThread(push), inThread(() -> isClosed(() -> {
        for (;;) engine.await(LONG);
      })));
      pushing.await();
      if (round % 2 == 0) stream.close();
      engine.close();
      stream.close();
      others.get();
    }
  }

  static void forgottenStreamsAreFreed() throws InterruptedException {
    try (var engine = new Engine()) {
      for (int i = 0; i < 100; i++) engine.stream(8000);
      while (engine.stats().streamsOpen() > 0) {
        System.gc();
        Thread.sleep(10);
      }
      assert engine.stats().streamsTotal() == 100;
    }
  }

  static void everyKindOfArrayAndBufferGivesTheSameSamples() {
    for (int count : new int[] {0, 161, 300_000}) {
      byte[] bytes = new byte[2 * count + 3];
      new Random(count).nextBytes(bytes);
      short[] shorts = new short[count];
      ByteBuffer.wrap(bytes, 3, 2 * count).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer().get(shorts);
      float[] floats = new float[count];
      for (int i = 0; i < count; i++) floats[i] = shorts[i] / 32768f;
      List<Consumer<Extractor>> pushes = new ArrayList<>(List.of(
          to -> to.push(shorts),
          to -> to.push(floats),
          to -> to.push(bytes, 3, 2 * count, Encoding.PCM_16),
          to -> to.push(ByteBuffer.wrap(bytes).position(1).slice().position(2), Encoding.PCM_16),
          to -> to.push(ByteBuffer.wrap(bytes).position(3).asReadOnlyBuffer(), Encoding.PCM_16),
          to -> to.push(ByteBuffer.allocateDirect(bytes.length).put(bytes).position(3), Encoding.PCM_16),
          to -> to.push(ShortBuffer.wrap(shorts)),
          to -> to.push(FloatBuffer.wrap(floats).asReadOnlyBuffer())));
      for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
        ByteBuffer direct = ByteBuffer.allocateDirect(4 * count + 4).order(order);
        pushes.add(to -> to.push(direct.asShortBuffer().put((short) 1).put(shorts).flip().position(1)));
        pushes.add(to -> {
          FloatBuffer buffer = direct.asFloatBuffer().put(1).put(floats).flip().position(1);
          to.push(buffer);
          assert !buffer.hasRemaining();
        });
      }
      for (var push : pushes) {
        try (var extractor = new Extractor("waveform", 8000)) {
          push.accept(extractor);
          extractor.finish();
          assert Arrays.equals(extractor.read().values(), floats) : "push " + pushes.indexOf(push) + " of " + count;
        }
      }
    }
  }

  static void badArgumentsAreRefused() {
    var argument = VoxcueException.Status.ARGUMENT;
    try (var engine = new Engine(); var stream = engine.stream(8000)) {
      fails(argument, () -> stream.push(new byte[3], Encoding.PCM_16));
      fails(argument, () -> stream.pushGap(-1));
      fails(argument, () -> engine.stream(-1));
      fails(argument, () -> engine.stream(new SpeechStream.Options().queue(Duration.ofMillis(1))));
      fails(argument, () -> engine.scoreAnger(new Rows("logmel", 82, new float[83])));
      fails(argument, () -> new Extractor("logmel\0", 8000));
      fails(VoxcueException.Status.IO, () -> new AudioReader(Path.of("missing.wav")));
      try {
        stream.push(new short[10], 5, 6);
        assert false;
      } catch (IndexOutOfBoundsException expected) {
        assert stream.stats().duration() == 0;
      }
    }
  }

  static void overloadIsAResultAGapAndAWarning() throws InterruptedException {
    List<String> logged = new ArrayList<>();
    LOG.setFilter(entry -> !logged.add(entry.getLevel().getName()));
    try (var engine = new Engine(new Engine.Options().workers(1)); var stream = engine.stream(8000)) {
      assert engine.await(Duration.ofMillis(1)).isEmpty();
      while (stream.push(new short[60 * 8000])) continue;
      stream.finish();
      assert stream.drain(LONG) && engine.await(LONG).equals(List.of(stream));
      assert stream.poll().get(0) instanceof Event.Gap gap && Math.abs(gap.end() - gap.start() - 60) < 1e-6;
    }
    assert logged.equals(List.of("WARNING")) : logged;
  }

  static void anInterruptEndsAWait() {
    try (var engine = new Engine()) {
      inThread(Thread.currentThread()::interrupt);
      engine.await(LONG);
      assert false;
    } catch (InterruptedException expected) {
      assert !Thread.interrupted();
    }
  }

  public static void main(String[] args) throws Exception {
    if (!HandlesTest.class.desiredAssertionStatus()) throw new AssertionError("run with -ea");
    try (var audio = new AudioReader(Path.of(args[0]))) {
      speech = audio.read(80_000)[0];
    }
    closingTwiceIsHarmlessAndUseAfterCloseThrows(Path.of(args[0]));
    aStreamOutlivesItsEngine();
    closingDuringAPushEndsThePushesWithAnError();
    forgottenStreamsAreFreed();
    everyKindOfArrayAndBufferGivesTheSameSamples();
    badArgumentsAreRefused();
    overloadIsAResultAGapAndAWarning();
    anInterruptEndsAWait();
  }
}
