package aloft.server.notes.format;

import static java.util.stream.Collectors.toCollection;

import aloft.server.notes.model.Trace;
import aloft.server.platform.Json;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A paragraph's trace, in its entry's extension. A note's file has a line for each value. */
final class TraceJson {
  private static final int RADIX = 36;
  private static final String MOMENT = "([0-9a-z]{1,11})";
  private static final Pattern RUN =
      Pattern.compile(String.join(" ", MOMENT, MOMENT, MOMENT, "(\\w+)( failed)?( alone)?"));
  private static final Pattern SOURCE = Pattern.compile(MOMENT + " " + MOMENT);

  private TraceJson() {}

  /** One that cannot be read costs only its marks. */
  static @Nullable Trace read(JsonNode extension) {
    Matcher run = RUN.matcher(Json.text(extension, "run"));
    Trace.Place place = readPlace(Json.text(extension, "place")).orElse(null);
    if (!run.matches() || place == null) {
      return null;
    }
    Map<String, Trace.Source> used = new LinkedHashMap<>();
    extension.path("used").forEachEntry((name, source) -> used.put(name, readSource(source)));
    Map<String, String> forms = new LinkedHashMap<>();
    extension.path("forms").forEachEntry((name, value) -> forms.put(name, text(value)));
    Map<String, Trace.Place> places = new LinkedHashMap<>();
    extension
        .path("places")
        .forEachEntry(
            (name, value) -> readPlace(text(value)).ifPresent(found -> places.put(name, found)));
    return new Trace(
        moment(run, 1),
        moment(run, 2),
        moment(run, 3),
        run.group(4),
        place,
        run.group(5) == null,
        run.group(6) != null,
        names(extension, "defined"),
        names(extension, "owed"),
        names(extension, "displaced"),
        used,
        forms,
        new Trace.Included(Json.text(extension, "included"), places));
  }

  private static Optional<Trace.Place> readPlace(String text) {
    return Optional.of(text.split("/", -1))
        .filter(parts -> parts.length == 5)
        .map(parts -> new Trace.Place(parts[0], parts[1], parts[2], parts[3], parts[4]));
  }

  private static String text(JsonNode value) {
    return value.stringValueOpt().orElse("");
  }

  private static long moment(Matcher found, int group) {
    return Long.parseLong(found.group(group), RADIX);
  }

  private static Trace.Source readSource(JsonNode json) {
    Matcher source = SOURCE.matcher(text(json));
    return source.matches()
        ? new Trace.Source(moment(source, 1), moment(source, 2))
        : Trace.Source.NONE;
  }

  private static Set<String> names(JsonNode extension, String key) {
    return extension
        .path(key)
        .valueStream()
        .map(TraceJson::text)
        .collect(toCollection(LinkedHashSet::new));
  }

  static ObjectNode write(Trace trace) {

    String run =
        String.join(
                " ", text(trace.key()), text(trace.version()), text(trace.ranAt()), trace.code())
            + (trace.succeeded() ? "" : " failed")
            + (trace.alone() ? " alone" : "");
    ObjectNode json = Json.object().put("run", run);
    json.put("place", text(trace.place()));
    if (!trace.included().code().isEmpty()) {
      json.put("included", trace.included().code());
    }
    ObjectNode places = json.putObject("places");
    trace.included().places().forEach((name, place) -> places.put(name, text(place)));
    trace.defined().forEach(json.putArray("defined")::add);
    trace.owed().forEach(json.putArray("owed")::add);
    trace.displaced().forEach(json.putArray("displaced")::add);
    ObjectNode used = json.putObject("used");
    trace.used().forEach((name, source) -> used.put(name, text(source)));
    trace.forms().forEach(json.putObject("forms")::put);
    return json.removeIf(value -> value.isContainer() && value.isEmpty());
  }

  private static String text(Trace.Place place) {
    return String.join(
        "/", place.setting(), place.interpreter(), place.user(), place.worker(), place.session());
  }

  private static String text(Trace.Source source) {
    return source.isKnown() ? text(source.key()) + " " + text(source.version()) : "";
  }

  private static String text(long moment) {
    return Long.toString(moment, RADIX);
  }
}
