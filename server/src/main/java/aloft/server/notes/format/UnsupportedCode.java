package aloft.server.notes.format;

import aloft.server.platform.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Finds what an imported notebook uses that only the product it came from provides. */
final class UnsupportedCode {
  /** In the sentence, {@code %s} stands for the pattern's group. */
  private record Rule(Pattern pattern, String sentence) {
    Rule(String pattern, String sentence) {
      this(Pattern.compile(pattern), sentence);
    }
  }

  private static final String NOT_SUPPORTED = "%s is not supported.";
  private static final int MAX_PER_RULE = 5;

  private static final List<Rule> EVERYWHERE =
      List.of(
          new Rule(
              "\\b(dbutils\\.(?!(?:widgets|notebook|fs|secrets)\\b)\\w++"
                  + "|dbutils\\.fs\\.(?:mounts?|unmount|refreshMounts|updateMount)\\b"
                  + "|dbutils\\.notebook\\.(?!(?:run|exit)\\b)\\w++)",
              NOT_SUPPORTED),
          new Rule("\\b(mssparkutils|notebookutils|awsglue|synapsesql)\\b", NOT_SUPPORTED),
          new Rule("\\b(sc\\.install_pypi_package)\\b", "%s is not supported. Use %%pip install."),
          new Rule(
              "(?m)^(import +\\$(?:ivy|file|cp)|%(?i:AddJar|AddDeps|classpath))\\b",
              "%s is not supported. Load libraries with z.load."),
          new Rule("(?m)^(%execute_notebook)\\b", "%s is not supported. Use %%run."),
          new Rule(
              "(?m)^%%?sql +(?!duckdb)([\\w+]++)://",
              "Its SQL was written for %s. Point the jdbc setting at that database, or else the"
                  + " SQL runs in another dialect."));

  private static final List<Rule> IN_DATABRICKS =
      List.of(
          new Rule(
              "(?mi)^(import dlt)\\b|\\b(?:LIVE|STREAMING) +TABLE\\b",
              "Delta Live Tables are not supported."),
          new Rule("(?i)\\b(COPY INTO|cloudFiles)\\b", NOT_SUPPORTED),
          new Rule(
              "(dbfs:/|/dbfs/|/databricks-datasets|/Volumes/|/FileStore/|(?<![\\w/])/mnt/)",
              "The files under %s stayed in Databricks. Copy them, and change the path."),
          new Rule(
              "^%run +\"?(/(?:Workspace|Users|Repos|Shared)/)",
              "%%run names a path under %s. Change it if that note is somewhere else here."),
          new Rule(
              "(?m)^(?:#|//|--) (MAGIC) %",
              "Its %s lines follow other code in the same cell, so they stay comments."),
          new Rule(
              "(?s)^%spark\\.r\\n.*?\\b(dbutils|display(?:HTML)?)\\b",
              "%s is not supported in R."));

  private UnsupportedCode() {}

  static void report(JsonNode metadata, JsonNode entries, Kernel kernel, Warnings warnings) {
    for (int index = 0; index < entries.size(); index++) {
      JsonNode entry = entries.path(index);
      String text = Json.text(entry, "text");
      if (Kernel.isMarkdown(text)) {
        continue;
      }
      apply(EVERYWHERE, text, index, warnings);
      if (kernel.platform() == Platform.DATABRICKS) {
        apply(IN_DATABRICKS, text, index, warnings);
      }
      if (Json.texts(entry.path(Ipynb.KEPT).path(Ipynb.METADATA), "tags").contains("parameters")) {
        warnings.add(
            index,
            "The parameters stay plain variables. Read each with z.input to let a caller set it.");
      }
    }
    if (!metadata.path(Platform.DATABRICKS_NOTEBOOK).path("dashboards").isEmpty()) {
      warnings.add("Its dashboards were not carried over.");
    }
    if (kernel.platform() != Platform.JUPYTER && Kernel.standard(kernel.language()).isEmpty()) {
      warnings.add("Spark has no interpreter for " + kernel.language() + " here.");
    }
  }

  private static void apply(List<Rule> rules, String text, int index, Warnings warnings) {
    for (Rule rule : rules) {
      rule.pattern
          .matcher(text)
          .results()
          .map(found -> rule.sentence.formatted(found.group(1)))
          .distinct()
          .limit(MAX_PER_RULE)
          .forEach(sentence -> warnings.add(index, sentence));
    }
  }
}
