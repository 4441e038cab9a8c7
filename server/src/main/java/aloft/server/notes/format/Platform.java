package aloft.server.notes.format;

import aloft.server.platform.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The product that a notebook's metadata says it was written in. */
enum Platform {
  DATABRICKS,

  /** Azure Synapse, and Microsoft Fabric, which has the same kernels. */
  SYNAPSE,

  /** Any other Spark kernel, such as those of sparkmagic, EMR, Glue and Toree. */
  SPARK_KERNEL,

  /** The metadata says nothing of Spark. */
  JUPYTER;

  static final String DATABRICKS_NOTEBOOK = "application/vnd.databricks.v1+notebook";
  static final String DATABRICKS_CELL = "application/vnd.databricks.v1+cell";

  private static final List<String> KERNEL_NAMES =
      List.of(
          "/kernelspec/name",
          "/kernelspec/display_name",
          "/kernel_info/name",
          "/microsoft/language_group",
          "/language_info/name");
  private static final List<String> SYNAPSE_KEYS =
      List.of("a365ComputeOptions", "synapse_widget", "spark_compute", "trident");
  private static final Pattern SPARK_NAME =
      Pattern.compile("spark(?![a-z])|spark(?:r|sql|kernel|magic)|toree|spylon|^glue_");

  static Platform of(JsonNode metadata, JsonNode cells) {
    List<String> names = KERNEL_NAMES.stream().map(place -> lowerCase(metadata, place)).toList();
    if (metadata.has(DATABRICKS_NOTEBOOK)
        || cells.valueStream().anyMatch(cell -> cell.path(Ipynb.METADATA).has(DATABRICKS_CELL))) {
      return DATABRICKS;
    } else if (names.contains("jupyter_python") || names.contains("sqldatawarehouse")) {
      // These are Fabric's notebooks without Spark, which have the same keys as those with it.
      return JUPYTER;
    } else if (names.stream().anyMatch(name -> name.startsWith("synapse"))
        || SYNAPSE_KEYS.stream().anyMatch(metadata::has)) {
      return SYNAPSE;
    }
    return names.stream().anyMatch(name -> SPARK_NAME.matcher(name).find())
        ? SPARK_KERNEL
        : JUPYTER;
  }

  /** Returns the language of the cells that name none, in the notebook's own spelling. */
  String language(JsonNode metadata) {
    String kernel = lowerCase(metadata, "/kernelspec/name");
    // Synapse keeps the kernel's name when a notebook's language is changed.
    Stream<String> own =
        switch (this) {
          case DATABRICKS -> Stream.of(Json.text(metadata.path(DATABRICKS_NOTEBOOK), "language"));
          case SYNAPSE ->
              Stream.of("/microsoft/language", "/language_info/name")
                  .map(place -> lowerCase(metadata, place));
          case SPARK_KERNEL, JUPYTER -> Stream.of(languageInName(kernel));
        };
    Stream<String> usual =
        Stream.of("/kernelspec/language", "/language_info/name", "/language")
            .map(place -> lowerCase(metadata, place));
    return Stream.of(own, usual, Stream.of(languageInName(kernel)))
        .flatMap(languages -> languages)
        .filter(given -> !given.isBlank())
        .findFirst()
        .orElse("python")
        .toLowerCase(Locale.ROOT);
  }

  private static String languageInName(String kernel) {
    if (kernel.contains("pyspark")) {
      return "python";
    } else if (kernel.matches(".*(sparksql|toree_sql)")) {
      return "sql";
    } else if (kernel.matches("sparkkernel|(synapse|glue)_spark|.*toree_scala")) {
      return "scala";
    }
    return kernel.matches(".*sparkr(kernel)?") ? "r" : "";
  }

  private static String lowerCase(JsonNode metadata, String place) {
    return metadata.at(place).asString("").toLowerCase(Locale.ROOT);
  }
}
