package aloft.server.results.datafile;

import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;
import static aloft.server.platform.ApiException.Reason.UNPROCESSABLE_CONTENT;
import static java.util.stream.Collectors.joining;

import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * Saves the first sheet of an xlsx file as CSV. Spark, DuckDB, pandas and R each need an extra
 * package to read a workbook, and none for that.
 */
public final class WorkbookSheet {
  private static final long MAX_CELLS = 100_000_000;
  private static final int MILLIS_TO_ROUND = 500;

  /** The parts of a number format that are shown as they are, make room or choose a colour. */
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|(?i)General");

  /** Excel writes a control character in a text as its number. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private WorkbookSheet() {}

  public static void saveAsCsv(Path workbook, Path csv) {
    try {
      checkSize(workbook);
      try (ReadableWorkbook book =
          new ReadableWorkbook(workbook.toFile(), new ReadingOptions(true, true))) {
        for (Sheet sheet : book.getSheets().toList()) {
          if (sheet.getVisibility() == SheetVisibility.VISIBLE && save(sheet, csv)) {
            return;
          }
        }
      }
    } catch (ApiException explained) {
      throw explained;
    } catch (IOException | RuntimeException unreadable) {
      throw UNPROCESSABLE_CONTENT.because(
          "It is not an xlsx workbook, or it has a password. Save its sheet as CSV. " + unreadable);
    }
    throw UNPROCESSABLE_CONTENT.because("All of its sheets are empty.");
  }

  /** The reader keeps a workbook's texts in memory. */
  private static void checkSize(Path workbook) throws IOException {
    try (ZipFile zip = new ZipFile(workbook.toFile())) {
      if (zip.stream()
          .filter(entry -> !entry.getName().matches("xl/(worksheets|media)/.*"))
          .mapToLong(ZipEntry::getSize)
          .anyMatch(size -> size > HeapGuard.LARGEST)) {
        throw tooLarge();
      }
    }
  }

  private static ApiException tooLarge() {
    return CONTENT_TOO_LARGE.because("The workbook is too large. Save its sheet as CSV.");
  }

  /**
   * Only the columns from the first to the last that has a value. Returns whether there are any.
   */
  private static boolean save(Sheet sheet, Path csv) throws IOException {
    int first = Integer.MAX_VALUE;
    int last = -1;
    long count = 0;
    try (Stream<Row> rows = sheet.openStream()) {
      for (Iterator<Row> each = rows.iterator(); each.hasNext(); count++) {
        for (Cell cell : each.next()) {
          if (cell != null && !textOf(cell).isEmpty()) {
            first = Math.min(first, cell.getColumnIndex());
            last = Math.max(last, cell.getColumnIndex());
          }
        }
        if (count * (last + 1) > MAX_CELLS) {
          throw tooLarge();
        }
      }
    }
    try (Stream<Row> rows = sheet.openStream();
        Writer out = Files.newBufferedWriter(csv)) {
      for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
        Row row = each.next();
        List<String> texts =
            IntStream.rangeClosed(first, last)
                .mapToObj(at -> row.getOptionalCell(at).map(WorkbookSheet::textOf).orElse(""))
                .toList();
        if (!texts.stream().allMatch(String::isEmpty)) {
          out.write(texts.stream().map(WorkbookSheet::field).collect(joining(",", "", "\n")));
        }
      }
    }
    return last >= 0;
  }

  private static String field(String text) {
    return text.matches("[^\",;|\t\r\n']*") ? text : '"' + text.replace("\"", "\"\"") + '"';
  }

  /** The date formats of East Asia are built in, so a workbook has only their numbers. */
  private static boolean isLocalDate(@Nullable Integer id) {
    return id != null
        && ((id >= 27 && id <= 31) || id == 36 || (id >= 50 && id <= 54) || id == 57 || id == 58);
  }

  private static String textOf(Cell cell) {
    if (!(cell.getValue() instanceof BigDecimal number)) {
      return cell.getType() == CellType.ERROR
          ? Objects.toString(cell.getRawValue(), "")
          : ESCAPE
              .matcher(Objects.toString(cell.getValue(), ""))
              .replaceAll(
                  each ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(each.group(1), 16))))
              .replace("\r\n", "\n");
    }
    String whole = Objects.toString(cell.getDataFormatString(), "");
    String format = LITERALS.matcher(whole).replaceAll("");
    boolean date = format.matches("(?i).*([dy]|mmm).*") || isLocalDate(cell.getDataFormatId());
    // A duration may exceed a day, so all of a column's durations stay numbers of days.
    boolean time = format.matches("(?i).*[hs].*") && !whole.matches("(?i).*\\[(h+|m+|s+)].*");
    if (date || (time && number.compareTo(BigDecimal.ONE) < 0)) {
      LocalDateTime moment = cell.asDate().plus(MILLIS_TO_ROUND, ChronoUnit.MILLIS);
      String pattern = !date ? "HH:mm:ss" : time ? "uuuu-MM-dd HH:mm:ss" : "uuuu-MM-dd";
      return DateTimeFormatter.ofPattern(pattern).format(moment);
    }
    // A workbook has a double's 17 digits, of which the shortest spelling drops the noise.
    String digits = BigDecimal.valueOf(number.doubleValue()).stripTrailingZeros().toPlainString();
    // A format such as 00000 is how a sheet keeps the leading zeros of a postal code.
    return format.matches("0+") && digits.matches("\\d+")
        ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits
        : digits;
  }
}
