package aloft.server.notes.format;

import aloft.server.platform.Json;
import java.util.Arrays;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The languages in which a note can be one of jupytext's percent scripts. */
public enum ScriptLanguage {
  PYTHON("py", "#", "python3", "Python 3", "python"),
  SCALA("scala", "//", "scala", "Scala", "scala"),
  R("R", "#", "ir", "R", "R");

  final String extension;
  final String comment;
  private final String kernel;
  private final String title;
  final String inJupyter;

  ScriptLanguage(String extension, String comment, String kernel, String title, String inJupyter) {
    this.extension = extension;
    this.comment = comment;
    this.kernel = kernel;
    this.title = title;
    this.inJupyter = inJupyter;
  }

  public static Optional<ScriptLanguage> ofExtension(String extension) {
    return Arrays.stream(values())
        .filter(each -> each.extension.equalsIgnoreCase(extension))
        .findFirst();
  }

  ObjectNode kernelSpec() {
    return Json.object().put("display_name", title).put("language", inJupyter).put("name", kernel);
  }

  ScriptMagics magics(boolean byJupytext) {
    return new ScriptMagics(comment, this == PYTHON, byJupytext);
  }
}
