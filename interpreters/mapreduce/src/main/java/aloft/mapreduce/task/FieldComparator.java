package aloft.mapreduce.task;

import java.io.IOException;
import java.util.Comparator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Compares one field of two keys, and decodes them only if their bytes do not settle it. */
final class FieldComparator {
  /** The first byte of a field, as Cascading writes it. */
  private static final byte STRING = 1;

  private static final byte INT = 4;
  private static final byte LONG = 5;
  private static final int STRING_HEADER = 1 + Integer.BYTES;

  /** Keeps its last value, since a sort or a merge compares one key with many. */
  private static final class Decoder {
    private final RowReader reader;
    private final Text encoded = new Text();
    private @Nullable Object value;

    Decoder(Configuration job) {
      reader = new RowReader(job);
    }

    @Nullable Object decode(Cursor field) throws IOException {
      if (!field.holds(encoded.getBytes(), 0, encoded.getLength())) {
        value = reader.over(field.bytes, field.start, field.length).getNextElement();
        encoded.set(field.bytes, field.start, field.length);
      }
      return value;
    }
  }

  private final Comparator<Object> comparator;
  private final boolean natural;
  private final Decoder leftValues;
  private final Decoder rightValues;

  FieldComparator(@Nullable Comparator<Object> given, Configuration job) {
    natural = Comparators.isNatural(given);
    comparator = Comparators.orNatural(given);
    leftValues = new Decoder(job);
    rightValues = new Decoder(job);
  }

  int compare(Cursor left, Cursor right) throws IOException {
    byte type = left.bytes[left.start];
    if (natural && type == right.bytes[right.start]) {
      if (type == STRING) {
        return compareStrings(left, right);
      }
      if (type == INT || type == LONG) {
        return Long.compare(
            WritableComparator.readVLong(left.bytes, left.start + 1),
            WritableComparator.readVLong(right.bytes, right.start + 1));
      }
    }
    return left.holds(right.bytes, right.start, right.length)
        ? 0
        : comparator.compare(leftValues.decode(left), rightValues.decode(right));
  }

  private static int compareStrings(Cursor left, Cursor right) {
    int shorter = Math.min(left.length, right.length);
    for (int offset = STRING_HEADER; offset < shorter; offset++) {
      byte first = left.bytes[left.start + offset];
      byte second = right.bytes[right.start + offset];
      if (first != second) {
        return rank(first) - rank(second);
      }
    }
    return left.length - right.length;
  }

  /** Java puts the characters from U+E000 to U+FFFF after the surrogates, and UTF-8 before. */
  private static int rank(byte utf8) {
    int unsigned = Byte.toUnsignedInt(utf8);
    return unsigned == 0xEE || unsigned == 0xEF ? unsigned + 0x100 : unsigned;
  }
}
