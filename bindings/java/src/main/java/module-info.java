/** Hears anger and word emphasis in live speech. Begin with {@link voxcue.Engine}. */
module voxcue {
  exports voxcue;
}
