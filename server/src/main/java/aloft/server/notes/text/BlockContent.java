package aloft.server.notes.text;

import aloft.server.notes.model.Display;
import aloft.server.notes.model.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a file says about one paragraph, however it is spelled.
 *
 * @param id empty if the file gives none
 * @param text with its prefix, as the paragraph has it
 * @param values those that writers have entered in the paragraph's forms
 */
record BlockContent(
    String id,
    String text,
    Display display,
    Map<Integer, View> views,
    Map<String, List<String>> values) {
  static final String FORM = "form.";

  /** Takes the attributes that Aloft knows. */
  static BlockContent read(String text, Attributes attributes) {
    String id = attributes.take("id").orElse("");
    Optional<String> title = attributes.take("title");
    boolean titleHidden = attributes.takeFlag("hide-title");
    Display display =
        new Display(
            title.orElse(""),
            title.isPresent() && !titleHidden,
            Prose.isMarkdown(text)
                ? !attributes.takeFlag("show-code")
                : attributes.takeFlag("hide-code"),
            attributes.takeFlag("hide-output"),
            attributes.takeNumber("width", Display.DEFAULT.width()),
            !attributes.takeFlag("disabled"),
            attributes.takeNumber("font-size", Display.DEFAULT.fontSize()));
    Map<String, List<String>> values = new HashMap<>();
    for (String key : attributes.keys()) {
      if (key.startsWith(FORM)) {
        values.put(key.substring(FORM.length()), attributes.takeAll(key));
      }
    }
    return new BlockContent(id, text, display, ChartAttributes.readAll(attributes), values);
  }

  /** Returns an attribute for everything that differs from the default. */
  Attributes attributes() {
    Attributes attributes = new Attributes();
    if (display.titleShown() || !display.title().isEmpty()) {
      attributes.put("title", display.title());
      attributes.putFlag("hide-title", !display.titleShown());
    }
    attributes.putUnless("width", display.width(), Display.DEFAULT.width());
    if (Prose.isMarkdown(text)) {
      attributes.putFlag("show-code", !display.codeHidden());
    } else {
      attributes.putFlag("hide-code", display.codeHidden());
    }
    attributes.putFlag("hide-output", display.outputHidden());
    attributes.putFlag("disabled", !display.enabled());
    attributes.putUnless("font-size", display.fontSize(), Display.DEFAULT.fontSize());
    ChartAttributes.writeAll(views, attributes);
    new TreeMap<>(values)
        .forEach(
            (name, entered) -> {
              attributes.putFlag(FORM + name, entered.isEmpty());
              entered.forEach(value -> attributes.put(FORM + name, value));
            });
    attributes.putUnless("id", id, "");
    return attributes;
  }
}
