package aloft.server.notes.format;

import static java.util.stream.Collectors.joining;

import aloft.api.Form;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.DeclaredForms;
import aloft.server.notes.model.Forms;
import aloft.server.platform.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a Databricks notebook's widgets the forms at the top of its note, and lets SQL use them.
 */
final class DatabricksWidgets {
  private static final String STRING = "(?:\"[^\"\\\\\\n]*+\"|'[^'\\\\\\n]*+')";
  private static final Pattern LITERAL = Pattern.compile(STRING);
  private static final String KINDS = "(text|dropdown|combobox|multiselect)";

  /** Only a call whose arguments are all literals. Any other makes its form when it runs. */
  private static final Pattern CALL =
      Pattern.compile(
          """
          (?m)^[\\ \\t]*+dbutils\\.widgets\\.KINDS\\(\\s*+(?:name\\ *=\\ *)?(STRING)
          \\s*+,\\s*+(?:defaultValue\\ *=\\ *)?(STRING)
          (?:\\s*+,\\s*+(?:choices\\ *=\\ *)?(?:\\[|(?:Seq|List|Array)\\()((?:STRING|[\\s,])*+)[\\])])?
          (?:\\s*+,\\s*+(?:label\\ *=\\ *)?(STRING))?[\\s,]*+\\)
          """
              .replace("KINDS", KINDS)
              .replace("STRING", STRING),
          Pattern.COMMENTS);

  private static final Pattern ANY_CALL =
      Pattern.compile(
          "\\bdbutils\\.widgets\\." + KINDS + "\\(\\s*+(?:name *= *)?['\"](\\w++)['\"]");

  /** Spark's own SQL has neither of these statements. */
  private static final Pattern STATEMENT =
      Pattern.compile(
          """
          (?im)(?:^|(?<=;))[\\ \\t]*+(?: REMOVE\\s++WIDGET\\s++`?\\w++`?
            | CREATE\\s++WIDGET\\s++KINDS\\s++`?(\\w++)`?\\s++DEFAULT\\s++(STRING)
              (?:\\s++CHOICES\\s++((?:STRING|[^;'"])*+))? ) [\\ \\t]*+;?
          """
              .replace("KINDS", KINDS)
              .replace("STRING", STRING),
          Pattern.COMMENTS);

  private static final Pattern USE =
      Pattern.compile(
          "(?i)(?<![$\\\\])\\$(?:\\{(\\w++)}|(\\w++))|\\bgetArgument\\( *+['\"](\\w++)['\"] *+\\)");

  /** What can stand in a form's definition in a paragraph's text. */
  private static final Pattern SIMPLE = Pattern.compile("[^,|{}()<>$='\"\\\\\\n]*+");

  private final Map<String, Form> forms = new LinkedHashMap<>();
  private final Map<String, Answer> answers = new HashMap<>();
  private final Set<String> madeByCode = new HashSet<>();
  private final Warnings warnings;

  private DatabricksWidgets(Warnings warnings) {
    this.warnings = warnings;
  }

  /** Gives the note's file its forms, and rewrites its SQL paragraphs to read them. */
  static void addTo(ObjectNode file, JsonNode cells, Warnings warnings) {
    DatabricksWidgets widgets = new DatabricksWidgets(warnings);
    JsonNode entries = file.path(NoteJson.PARAGRAPHS);
    JsonNode saved = file.path(Ipynb.KEPT).path(Platform.DATABRICKS_NOTEBOOK).path("widgets");
    saved.forEachEntry(widgets::readSaved);
    for (int index = 0; index < entries.size(); index++) {
      widgets.readCode(Json.text(entries.path(index), "text"), index);
    }
    for (int index = 0; index < entries.size(); index++) {
      String text = Json.text(entries.path(index), "text");
      if (isSql(text)) {
        IpynbCells.rewrite(entries.path(index), cells.path(index), widgets.rewrite(text, index));
      }
    }
    if (!widgets.forms.isEmpty()) {
      FormsJson.NOTE.write(
          new Forms(List.copyOf(widgets.forms.values()), widgets.answers, List.of()), file);
      Json.child(file, NoteJson.EXTENSION)
          .set(DeclaredForms.KEY, DeclaredForms.toJson(widgets.forms.values()));
    }
  }

  private static boolean isSql(String text) {
    return text.startsWith("%" + Kernel.prefixOnSpark(Kernel.SQL));
  }

  private void readSaved(String name, JsonNode widget) {
    JsonNode info = widget.path(widget.has("widgetInfo") ? "widgetInfo" : "typedWidgetInfo");
    String fallback = Json.text(info, "defaultValue");
    define(
        Json.text(info, "widgetType"),
        name,
        fallback,
        Json.texts(info.path("options"), "choices"),
        Json.text(info, "label"));
    JsonNode current = widget.path("currentValue");
    if (current.isString() && !current.asString().equals(fallback)) {
      answer(name, current.asString());
    }
  }

  private void readCode(String text, int index) {
    if (!isSql(text) && !Kernel.isMarkdown(text)) {
      ANY_CALL.matcher(text).results().forEach(call -> madeByCode.add(call.group(2)));
      for (MatchResult call : CALL.matcher(text).results().toList()) {
        define(
            call.group(1),
            unquoted(call.group(2)),
            unquoted(call.group(3)),
            literals(call.group(4)),
            unquoted(call.group(5)));
      }
    }
    for (MatchResult made : STATEMENT.matcher(isSql(text) ? text : "").results().toList()) {
      if (made.group(1) != null) {
        String query = Objects.toString(made.group(4), "");
        boolean listed = query.matches("(?is).*\\bvalues\\b.*");
        if (!listed && !query.isEmpty() && !forms.containsKey(made.group(2))) {
          warnings.add(
              index,
              "The choices of the widget %s came from a query, so it became a text box."
                  .formatted(made.group(2)));
        }
        List<String> choices = literals(listed ? query : "");
        define(made.group(1), made.group(2), unquoted(made.group(3)), choices, "");
      }
    }
  }

  /** The first definition of a name counts. A combobox takes any text, so it is a text box. */
  private void define(String type, String name, String value, List<String> choices, String label) {
    Form.Kind kind =
        switch (choices.isEmpty() ? "" : type.toLowerCase(Locale.ROOT)) {
          case "dropdown" -> Form.Kind.SELECT;
          case "multiselect" -> Form.Kind.CHECKBOX;
          default -> Form.Kind.TEXT;
        };
    List<Form.Option> options =
        kind == Form.Kind.TEXT
            ? List.of()
            : choices.stream().map(choice -> new Form.Option(choice, choice)).toList();
    forms.putIfAbsent(
        name,
        new Form(name, label.isEmpty() ? name : label, kind, true, values(kind, value), options));
  }

  private static List<String> values(Form.Kind kind, String value) {
    return kind == Form.Kind.CHECKBOX
        ? Pattern.compile(",").splitAsStream(value).toList()
        : List.of(value);
  }

  private void answer(String name, String value) {
    Form.Kind kind = Objects.requireNonNull(forms.get(name)).kind();
    answers.putIfAbsent(name, new Answer(values(kind, value), true));
  }

  private String rewrite(String sql, int index) {
    String withoutStatements =
        STATEMENT
            .matcher(sql)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        "/* " + found.group().strip().replace("*/", "* /") + " */"));
    return USE.matcher(withoutStatements)
        .replaceAll(found -> Matcher.quoteReplacement(use(found, index)));
  }

  private String use(MatchResult found, int index) {
    if (found.group(3) != null) {
      return ":" + found.group(3);
    }
    String name = found.group(found.group(1) == null ? 2 : 1);
    Form form = forms.get(name);
    if (form != null) {
      return inText(form);
    } else if (madeByCode.contains(name)) {
      return "${" + name + "}";
    } else if (found.group(1) != null) {
      warnings.add(
          index,
          "This notebook gives no default for ${%s}, so it is an empty form unless an included note makes that widget or Spark has a variable of that name."
              .formatted(name));
    }
    return found.group();
  }

  /** A form in a text is also its definition, so it repeats the widget's where the syntax can. */
  private String inText(Form form) {
    List<String> choices = form.options().stream().map(Form.Option::value).toList();
    if (!Stream.of(form.defaults(), choices)
        .flatMap(List::stream)
        .allMatch(SIMPLE.asMatchPredicate())) {
      answer(form.name(), String.join(",", form.defaults()));
      return "$${" + form.name() + "}";
    }
    boolean labelled = !form.label().equals(form.name()) && SIMPLE.matcher(form.label()).matches();
    return "$${%s%s%s=%s%s}"
        .formatted(
            form.kind() == Form.Kind.CHECKBOX ? "checkbox:" : "",
            form.name(),
            labelled ? "(" + form.label() + ")" : "",
            String.join("|", form.defaults()),
            choices.isEmpty() ? "" : choices.stream().collect(joining("|", ",", "")));
  }

  private static List<String> literals(@Nullable String code) {
    return LITERAL
        .matcher(Objects.toString(code, ""))
        .results()
        .map(found -> unquoted(found.group()))
        .toList();
  }

  private static String unquoted(@Nullable String literal) {
    return literal == null ? "" : literal.substring(1, literal.length() - 1);
  }
}
