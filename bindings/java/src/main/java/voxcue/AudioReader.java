package voxcue;

import java.nio.file.Path;
import java.util.Optional;

/** Reads WAV, FLAC, MP3, Ogg Vorbis, Opus or Asterisk's headerless files, in constant memory. */
public final class AudioReader implements AutoCloseable {
  record Info(int rateHz, int channels, String codec, String warning) {}

  private final Handle handle;
  private final Info info;

  /** Opens a recording. Its content decides the format; without a header, its extension does. */
  public AudioReader(Path file) {
    handle = new Handle("AudioReader", Native.audioOpen(Native.path(file)), Native::audioFree);
    info = handle.apply(Native::audioInfo);
  }

  public int rateHz() {
    return info.rateHz();
  }

  public int channels() {
    return info.channels();
  }

  public String codec() {
    return info.codec();
  }

  /** The next {@code frames} samples of each channel, or fewer at the end, or null after it. Full scale is 1.0. */
  public float[][] read(int frames) {
    if (frames <= 0) {
      throw Native.badArgument("frames is " + frames + "; it must be at least 1");
    }
    return handle.apply(audio -> Native.audioRead(audio, info.channels(), frames));
  }

  /** After the last frame: what was wrong with a file that could still be read, such as being cut. */
  public Optional<String> warning() {
    return Optional.of(handle.apply(Native::audioInfo).warning()).filter(text -> !text.isEmpty());
  }

  /** Closes the recording. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }
}
