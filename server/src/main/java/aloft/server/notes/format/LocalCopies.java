package aloft.server.notes.format;

import aloft.server.platform.Json;
import java.util.LinkedHashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * With {@code -o name}, sparkmagic copies a cell's result to the local Python as a pandas frame. In
 * a note that cell puts it in the pool, and the next {@code %python} paragraph takes it from there.
 */
final class LocalCopies {
  private static final String LOCAL = "%python\n";

  private LocalCopies() {}

  static void fetchWhereUsed(JsonNode entries, JsonNode cells) {
    Set<String> waiting = new LinkedHashSet<>();
    for (int index = 0; index < entries.size(); index++) {
      JsonNode entry = entries.path(index);
      String text = Json.text(entry, "text");
      if (text.startsWith("%spark")) {
        CellMagic.in(Ipynb.text(cells.path(index).path("source")))
            .filter(magic -> magic.doubled() && magic.word().matches("sql|.*spark.*"))
            .flatMap(CellMagic::output)
            .ifPresent(waiting::add);
      } else if (text.startsWith(LOCAL) && !text.startsWith("%%", LOCAL.length())) {
        StringBuilder code = new StringBuilder(LOCAL);
        waiting.forEach(name -> code.append("%s = z.getAsDataFrame(\"%1$s\")\n".formatted(name)));
        waiting.clear();
        IpynbCells.rewrite(entry, cells.path(index), code + text.substring(LOCAL.length()));
      }
    }
  }
}
