package voxcue;

/** The format of audio that comes as bytes. PCM_16 and FLOAT_32 are little-endian, whatever a buffer's order says. */
public enum Encoding {
  PCM_16(Short.BYTES),
  /** Full scale is 1.0. */
  FLOAT_32(Float.BYTES),
  ULAW(1),
  ALAW(1);

  final int sampleBytes;

  Encoding(int sampleBytes) {
    this.sampleBytes = sampleBytes;
  }
}
