package voxcue;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** Cuts a native wait into short ones, between which an interrupt or a close is noticed. */
final class Timeout {
  private static final int SLICE_MS = 100;

  private Timeout() {}

  /** The first result of {@code wait} that is not null, or null once the time has passed. */
  static <T> T await(Duration timeout, IntFunction<T> wait) throws InterruptedException {
    long began = System.nanoTime();
    long limitNs = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    while (!Thread.interrupted()) {
      double leftMs = (limitNs - (System.nanoTime() - began)) / 1e6;
      T result = wait.apply((int) Math.max(0, Math.min(Math.ceil(leftMs), SLICE_MS)));
      if (result != null || leftMs <= 0) {
        return result;
      }
    }
    throw new InterruptedException();
  }
}
