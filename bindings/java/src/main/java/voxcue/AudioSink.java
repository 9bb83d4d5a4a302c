package voxcue;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;

/**
 * What takes one channel's audio: a stream or an extractor. Floats have full scale at 1.0.
 *
 * <p>The library reads arrays and direct buffers in place. An array of over 512 KiB is copied first, since the
 * collector must wait while an array is being read. A push takes all that remains of a buffer.
 *
 * <p>A push returns false if a stream's workers are behind and the audio was dropped. Do not push it again.
 */
public abstract sealed class AudioSink implements AutoCloseable permits SpeechStream, Extractor {
  final Handle handle;
  private final int target;

  AudioSink(Handle handle, int target) {
    this.handle = handle;
    this.target = target;
  }

  public final boolean push(short[] samples) {
    return push(samples, 0, samples.length);
  }

  public final boolean push(short[] samples, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, samples.length);
    return give(samples, false, (long) offset * Short.BYTES, count, Encoding.PCM_16);
  }

  public final boolean push(float[] samples) {
    return push(samples, 0, samples.length);
  }

  public final boolean push(float[] samples, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, samples.length);
    return give(samples, false, (long) offset * Float.BYTES, count, Encoding.FLOAT_32);
  }

  public final boolean push(byte[] bytes, Encoding encoding) {
    return push(bytes, 0, bytes.length, encoding);
  }

  public final boolean push(byte[] bytes, int offset, int length, Encoding encoding) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return give(bytes, false, offset, wholeSamples(length, encoding), encoding);
  }

  public final boolean push(ByteBuffer bytes, Encoding encoding) {
    int count = wholeSamples(bytes.remaining(), encoding);
    boolean inPlace = bytes.isDirect() || bytes.hasArray();
    return take(bytes, inPlace ? bytes : ByteBuffer.allocate(bytes.remaining()).put(bytes.slice()).flip(), 1, count,
        encoding);
  }

  public final boolean push(ShortBuffer samples) {
    int count = samples.remaining();
    Buffer readable =
        inPlace(samples, samples.order()) ? samples : ShortBuffer.allocate(count).put(samples.slice()).flip();
    return take(samples, readable, Short.BYTES, count, Encoding.PCM_16);
  }

  public final boolean push(FloatBuffer samples) {
    int count = samples.remaining();
    Buffer readable =
        inPlace(samples, samples.order()) ? samples : FloatBuffer.allocate(count).put(samples.slice()).flip();
    return take(samples, readable, Float.BYTES, count, Encoding.FLOAT_32);
  }

  /** Frees it, once calls on other threads have returned. Closing again does nothing. */
  @Override
  public final void close() {
    handle.close();
  }

  private static boolean inPlace(Buffer buffer, ByteOrder order) {
    return buffer.hasArray() || (buffer.isDirect() && order == ByteOrder.nativeOrder());
  }

  private static int wholeSamples(int bytes, Encoding encoding) {
    if (bytes % encoding.sampleBytes != 0) {
      throw Native.badArgument(bytes + " bytes are not whole samples of " + encoding);
    }
    return bytes / encoding.sampleBytes;
  }

  private boolean take(Buffer given, Buffer readable, long itemBytes, int count, Encoding encoding) {
    // Read once, since another thread that moved the buffer must not lead C past its end.
    long offset = readable.position() * itemBytes;
    Objects.checkFromIndexSize(offset, (long) count * encoding.sampleBytes, readable.capacity() * itemBytes);
    boolean kept = readable.isDirect()
        ? give(readable, true, offset, count, encoding)
        : give(readable.array(), false, readable.arrayOffset() * itemBytes + offset, count, encoding);
    given.position(given.limit());
    return kept;
  }

  private boolean give(Object memory, boolean direct, long offsetBytes, int count, Encoding encoding) {
    long address = handle.acquire();
    try {
      return Native.push(address, target, encoding.ordinal(), memory, direct, offsetBytes, count, 0);
    } finally {
      handle.release();
    }
  }
}
