// The detectors through JNA's direct mapping, to compare with the binding's JNI. It is JNA at its cheapest: no error
// objects, no guard against a close, and no event is decoded.
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;

public class JnaRunner extends Runner {
  static native int voxcue_engine_new(long options, Pointer engine, long error);
  static native int voxcue_stream_options_init(Pointer options, long size);
  static native int voxcue_stream_new(long engine, Pointer options, Pointer stream, long error);
  static native int voxcue_stream_push_i16(long stream, short[] samples, long count, long error);
  static native int voxcue_stream_poll(long stream, Pointer events, long capacity, Pointer count, long error);
  static native int voxcue_stream_finish(long stream, long error);
  static native void voxcue_stream_free(long stream);

  static {
    Native.register("voxcue");
  }

  // Offsets in voxcue_stream_options.
  static final int RATE_HZ = 4, ANGER = 16, EMPHASIS = 20, EARLY_SCORES = 36;
  final Memory out = new Memory(8), options = new Memory(64), event = new Memory(80);
  final long jnaEngine;

  JnaRunner() {
    voxcue_engine_new(0, out, 0);
    jnaEngine = out.getLong(0);
    event.setInt(0, (int) event.size());
  }

  int takeEvents(long stream) {
    int events = 0;
    while (voxcue_stream_poll(stream, event, 1, out, 0) == 0 && out.getLong(0) > 0) events++;
    return events;
  }

  @Override
  int detect() {
    voxcue_stream_options_init(options, options.size());
    options.setInt(RATE_HZ, rateHz);
    options.setInt(ANGER, task.equals("emphasis") ? 0 : 1);
    options.setInt(EMPHASIS, task.equals("anger") ? 0 : 1);
    options.setInt(EARLY_SCORES, 0);
    voxcue_stream_new(jnaEngine, options, out, 0);
    long stream = out.getLong(0);
    int events = 0;
    for (short[] chunk : chunks) {
      voxcue_stream_push_i16(stream, chunk, chunk.length, 0);
      events += takeEvents(stream);
    }
    voxcue_stream_finish(stream, 0);
    events += takeEvents(stream);
    voxcue_stream_free(stream);
    return events;
  }

  public static void main(String[] args) throws java.io.IOException {
    new JnaRunner().serve();
  }
}
