package voxcue;

import java.util.Objects;

/** Rows of the feature set {@code set}, one after another in {@code values}. */
public record Rows(String set, int columns, float[] values) {
  /** Refuses values that are not whole rows. */
  public Rows {
    if (columns <= 0 || values.length % columns != 0) {
      throw Native.badArgument(values.length + " values are not rows of " + columns + " columns");
    }
  }

  /** The number of rows. */
  public int size() {
    return values.length / columns;
  }

  /** One value. */
  public float get(int row, int column) {
    return values[Math.multiplyExact(row, columns) + Objects.checkIndex(column, columns)];
  }
}
