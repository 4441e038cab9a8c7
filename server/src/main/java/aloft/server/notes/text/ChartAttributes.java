package aloft.server.notes.text;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.notes.model.View;
import aloft.server.notes.model.View.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one table is shown, as attributes such as {@code chart=bar x=region y=sum(amount)@1}. The
 * number after a column is its position, which chooses among columns that share a name.
 *
 * @param suffix follows each key. It is empty for a paragraph's first output, and {@code .2} for
 *     its second
 */
record ChartAttributes(Attributes attributes, String suffix) {
  /** The view of a table that has no attributes. */
  static final View PLAIN = new ChartAttributes(new Attributes(), "").read();

  private static final Pattern SUFFIX = Pattern.compile("(?!form\\.)[a-z-]+\\.([1-9]\\d{0,8})");
  private static final Pattern POSITION = Pattern.compile("(?s)(.*)@(-?\\d{1,9})");
  private static final Pattern AGGREGATE =
      Pattern.compile("(?si)(sum|count|avg|min|max)\\((.*)\\)");
  private static final Pattern FORMAT = Pattern.compile("(?s)(.*):(,?)(?:\\.(-?\\d{1,9}))?");

  /** Returns the views that are not plain, by the index of their output. */
  static Map<Integer, View> readAll(Attributes attributes) {
    Set<Integer> indexes = new HashSet<>(Set.of(0));
    for (String key : attributes.keys()) {
      Matcher numbered = SUFFIX.matcher(key);
      if (numbered.matches()) {
        indexes.add(Integer.parseInt(numbered.group(1)) - 1);
      }
    }
    Map<Integer, View> views = new HashMap<>();
    indexes.forEach(index -> views.put(index, of(attributes, index).read()));
    views.values().removeIf(PLAIN::equals);
    return Map.copyOf(views);
  }

  static void writeAll(Map<Integer, View> views, Attributes attributes) {
    new TreeMap<>(views).forEach((index, view) -> of(attributes, index).write(view));
  }

  /** Returns the views without the settings that their modes do not use, as a file holds them. */
  static Map<Integer, View> asWritten(Map<Integer, View> views) {
    Attributes attributes = new Attributes();
    writeAll(views, attributes);
    return views.isEmpty() ? views : readAll(attributes);
  }

  private static ChartAttributes of(Attributes attributes, int index) {
    return new ChartAttributes(attributes, index == 0 ? "" : "." + (index + 1));
  }

  private View read() {
    return new View(
        attributes.takeChoice("chart" + suffix, View.Mode.TABLE),
        fields("x"),
        fields("group"),
        attributes.takeAll("y" + suffix).stream().map(ChartAttributes::measure).toList(),
        new View.Scatter(
            field("point-x"), field("point-y"), field("point-group"), field("point-size")),
        new View.Binning(field("column"), attributes.takeNumber("bins" + suffix, 30)),
        new View.Style(
            attributes.takeFlag("stacked" + suffix),
            attributes.takeChoice("layers" + suffix, View.Layers.STACK),
            attributes.takeFlag("from-zero" + suffix),
            attributes.takeFlag("zoom" + suffix),
            attributes.takeFlag("epoch" + suffix),
            attributes.takeChoice("labels" + suffix, View.Labels.DEFAULT),
            attributes.takeNumber("degrees" + suffix, -45)),
        new View.Ranking(
            attributes.takeChoice("sort" + suffix, View.Sort.AUTOMATIC),
            attributes.takeNumber("top" + suffix, 0)),
        attributes.takeAll("format" + suffix).stream().map(ChartAttributes::format).toList(),
        attributes.takeNumber("height" + suffix, 300));
  }

  private List<Field> fields(String key) {
    return attributes.takeAll(key + suffix).stream().map(ChartAttributes::parseField).toList();
  }

  private @Nullable Field field(String key) {
    return attributes.take(key + suffix).map(ChartAttributes::parseField).orElse(null);
  }

  private static Field parseField(String text) {
    Matcher placed = POSITION.matcher(text);
    return placed.matches()
        ? new Field(placed.group(1), Integer.parseInt(placed.group(2)))
        : new Field(text, 0);
  }

  private static View.Measure measure(String text) {
    Field whole = parseField(text);
    Matcher call = AGGREGATE.matcher(whole.name());
    return call.matches()
        ? new View.Measure(
            new Field(call.group(2), whole.index()),
            View.Aggregate.valueOf(call.group(1).toUpperCase(Locale.ROOT)))
        : new View.Measure(whole, View.Aggregate.SUM);
  }

  private static View.NumberFormat format(String text) {
    Matcher format = FORMAT.matcher(text);
    if (!format.matches()) {
      throw BAD_REQUEST.because(
          "format=%s has to be a column and its format, as in format=price:,.2".formatted(text));
    }
    Integer decimals = format.group(3) == null ? null : Integer.valueOf(format.group(3));
    return new View.NumberFormat(format.group(1), !format.group(2).isEmpty(), decimals);
  }

  private void write(View view) {
    attributes.putUnless("chart" + suffix, view.mode(), PLAIN.mode());
    if (view.mode() != View.Mode.TABLE) {
      writeColumns(view);
      writeStyle(view.style());
      attributes.putUnless("sort" + suffix, view.ranking().sort(), PLAIN.ranking().sort());
      attributes.putUnless("top" + suffix, view.ranking().top(), PLAIN.ranking().top());
    }
    for (View.NumberFormat format : view.formats()) {
      String decimals = format.decimals() == null ? "" : "." + format.decimals();
      attributes.put(
          "format" + suffix, format.column() + ":" + (format.grouped() ? "," : "") + decimals);
    }
    attributes.putUnless("height" + suffix, view.height(), PLAIN.height());
  }

  private void writeColumns(View view) {
    view.keys().forEach(key -> put("x", key));
    for (View.Measure value : view.values()) {
      String call = Attributes.nameOf(value.aggregate()) + "(" + value.field().name() + ")";
      put("y", new Field(call, value.field().index()));
    }
    view.groups().forEach(group -> put("group", group));
    if (view.mode() == View.Mode.SCATTER) {
      put("point-x", view.scatter().x());
      put("point-y", view.scatter().y());
      put("point-group", view.scatter().group());
      put("point-size", view.scatter().size());
    } else if (view.mode() == View.Mode.HISTOGRAM) {
      put("column", view.binning().field());
      attributes.putUnless("bins" + suffix, view.binning().bins(), PLAIN.binning().bins());
    }
  }

  private void writeStyle(View.Style style) {
    attributes.putFlag("stacked" + suffix, style.stacked());
    attributes.putUnless("layers" + suffix, style.layers(), PLAIN.style().layers());
    attributes.putFlag("from-zero" + suffix, style.fromZero());
    attributes.putFlag("zoom" + suffix, style.zoomStrip());
    attributes.putFlag("epoch" + suffix, style.epochKeys());
    attributes.putUnless("labels" + suffix, style.labels(), PLAIN.style().labels());
    attributes.putUnless("degrees" + suffix, style.degrees(), PLAIN.style().degrees());
  }

  private void put(String key, @Nullable Field field) {
    if (field != null) {
      boolean needsPosition = field.index() != 0 || POSITION.matcher(field.name()).matches();
      attributes.put(key + suffix, field.name() + (needsPosition ? "@" + field.index() : ""));
    }
  }
}
