package voxcue;

/** A failure. The message names the cause. */
public final class VoxcueException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The kinds of failure, in the order of the C API's codes from 1. */
  public enum Status {
    /** An argument or option is out of range. */
    ARGUMENT,
    /** NaN, infinity, or floats far outside [-1, 1]. */
    AUDIO,
    /** The object is closed or finished, or its engine is closed. */
    STATE,
    /** The workers are behind, so the input was dropped. The stream goes on. */
    OVERLOADED,
    /** A model cannot be loaded or run, or breaks the model contract. */
    MODEL,
    /** ONNX Runtime is missing or unfit. */
    RUNTIME,
    /** The requested execution provider cannot run. */
    PROVIDER,
    /** A file cannot be read. */
    IO,
    /** A file's content is damaged, ambiguous or of an unsupported kind. */
    FORMAT,
    /** The input is past a stated limit. */
    LIMIT,
    /** A fault in voxcue itself, or a kind that a later library has added. */
    INTERNAL
  }

  private final Status status;

  VoxcueException(Status status, String message) {
    super(message);
    this.status = status;
  }

  /** Called from C. */
  VoxcueException(int code, String message) {
    this(Status.values()[Math.min(code - 1, Status.INTERNAL.ordinal())], message);
  }

  /** The kind of failure. */
  public Status status() {
    return status;
  }
}
