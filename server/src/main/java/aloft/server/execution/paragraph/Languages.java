package aloft.server.execution.paragraph;

import aloft.server.execution.setting.Settings;
import aloft.server.notes.model.Interpreters;
import java.util.List;

/** Says how a paragraph is highlighted, for a client that cannot work it out from the settings. */
public final class Languages {
  private Languages() {}

  /** Empty for plain text. Refuses a prefix that names no interpreter. */
  public static String of(String text, Interpreters note, List<Settings.Outline> settings) {
    String prefix = Prefix.parse(text, note, settings).name();
    if (prefix.equals("run") && Target.lookUp(prefix, note, settings).isEmpty()) {
      return "";
    }
    return Target.resolve(prefix, note, settings).language(settings);
  }
}
