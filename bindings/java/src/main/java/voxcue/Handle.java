package voxcue;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Owns a C handle, which is freed once this is closed or collected, and no call is using it. */
final class Handle {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final int CLOSED = Integer.MIN_VALUE;

  private final String name;
  private final long address;
  private final LongConsumer free;
  /** The CLOSED bit, and the number of running calls. */
  private final AtomicInteger state = new AtomicInteger();
  private final Cleaner.Cleanable closing;

  /** {@code free} must not refer to this handle or its owner, or neither is ever collected. */
  Handle(String name, long address, LongConsumer free) {
    this.name = name;
    this.address = address;
    this.free = free;
    AtomicInteger shared = state;
    closing = CLEANER.register(this, () -> {
      if (shared.getAndAdd(CLOSED) == 0) {
        free.accept(address);
      }
    });
  }

  long acquire() {
    int seen;
    do {
      seen = state.get();
      if (seen < 0) {
        throw new VoxcueException(VoxcueException.Status.STATE, "the " + name + " is closed");
      }
    } while (!state.compareAndSet(seen, seen + 1));
    return address;
  }

  void release() {
    if (state.decrementAndGet() == CLOSED) {
      free.accept(address);
    }
    Reference.reachabilityFence(this);
  }

  <T> T apply(LongFunction<T> call) {
    long held = acquire();
    try {
      return call.apply(held);
    } finally {
      release();
    }
  }

  void run(LongConsumer call) {
    long held = acquire();
    try {
      call.accept(held);
    } finally {
      release();
    }
  }

  void close() {
    closing.clean();
  }
}
