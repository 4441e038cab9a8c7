package aloft.spark.sql;

import aloft.api.Form;
import aloft.api.Names;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Template.Value;
import aloft.spark.names.SessionNames;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/**
 * Spark's {@code ${name}} variables in one run.
 *
 * <p>A form that has no default and no value gives way to a variable of its name. An earlier
 * statement of the paragraph may set that, so {@link Filling} leaves a placeholder for the form,
 * and this class replaces it just before its statement runs.
 */
record Variables(SparkSession spark, RunContext context) {
  /** Spark's variables, apart from those that it looks up outside the session. */
  private static final Pattern VARIABLE =
      Pattern.compile(
          "\\$\\{(?!env:|system:)(?:(?:hivevar|hiveconf|spark|sparkconf):)?([^\\s}]+)}");

  /** Two hyphens are left out since they would start a comment. */
  private static final Pattern NAME = Pattern.compile("(?:[\\p{L}\\p{N}_.?]|-(?!-))++");

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\{aloft\\.(plain|hidden|note|other):([^}]+)}");

  /**
   * Returns what stands for a value besides its text, which is nothing unless its form is blank.
   */
  static String placeholder(Value value) {
    String form = value.blankForm();
    if (form.isEmpty() || !NAME.matcher(value.name()).matches()) {
      return "";
    }
    String kind =
        form.equals("${" + value.name() + "}")
            ? "plain"
            : form.startsWith("_") ? "hidden" : form.startsWith("$$") ? "note" : "other";
    return "${aloft." + kind + ":" + value.name() + "}";
  }

  /** Turns each placeholder into its variable, or removes it if that is not set. */
  String resolve(String code) {
    return PLACEHOLDER.matcher(code).replaceAll(form -> Matcher.quoteReplacement(reference(form)));
  }

  private String reference(MatchResult form) {
    if (!isSet(form.group(2))) {
      return "";
    }
    // To Spark, the first character of _${year} or $${price} is ordinary text, and marks no form.
    String mark = Map.of("hidden", "_", "note", "$").getOrDefault(form.group(1), "");
    return mark + "${" + form.group(2) + "}";
  }

  /**
   * Tells the run which variables a statement depends on. It fails for one that is not set, since
   * Spark would put nothing in its place and answer another question.
   */
  void check(Statement statement) throws RunFailure {
    if (!statement.text().contains("${") || !substitutes()) {
      return;
    }
    Matcher variable = VARIABLE.matcher(statement.withoutComments().replace(Filling.NOTHING, " "));
    while (variable.find()) {
      Matcher form = PLACEHOLDER.matcher(variable.group());
      boolean isForm = form.matches();
      String name = isForm ? form.group(2) : variable.group(1);
      context.report(Names.using(SessionNames.ofSetting(name)));
      if (!isForm && !isSet(name)) {
        throw new RunFailure(
            variable.group()
                + " has no value. Write the value in its place, or define it with SET name=value.");
      }
      if (isForm && form.group(1).equals("plain") && isSet(name)) {
        // The box stays, so that a value can still be typed. Its label says why it is empty.
        String label = name + " (Spark's variable if empty)";
        context.ask(new Form(name, label, Form.Kind.TEXT, false, List.of(""), List.of()));
      }
    }
  }

  private boolean substitutes() {
    return spark.sessionState().conf().variableSubstituteEnabled();
  }

  private boolean isSet(String name) {
    return spark.conf().getOption(name).isDefined();
  }
}
