package aloft.server.execution.launch.spark;

import static aloft.server.execution.launch.spark.SparkPackages.EXCLUDES;
import static aloft.server.execution.launch.spark.SparkPackages.PACKAGES;
import static java.util.stream.Collectors.joining;

import aloft.server.execution.launch.Endpoint;
import aloft.server.execution.launch.Kerberos;
import aloft.server.execution.launch.Launch;
import aloft.server.execution.launch.LaunchedWorker;
import aloft.server.execution.launch.TrainingRun;
import aloft.server.execution.launch.WorkerCommand;
import aloft.server.execution.launch.machine.WordLists;
import aloft.server.execution.setting.ExtraRepositories;
import aloft.server.execution.setting.Group;
import aloft.server.execution.setting.Setting;
import aloft.server.execution.setting.Setting.Dependency;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts the Spark worker as an application, on the bundled Spark or on that of SPARK_HOME.
 *
 * @param training one whose launches take nothing from the environment, or null
 */
public record SparkCommand(@Nullable TrainingRun training) implements WorkerCommand {
  /** The SQL settings that Spark, or Aloft's catalogs, read only when Spark starts. */
  private static final Pattern STATIC_SQL_PROPERTY =
      Pattern.compile(
          "spark\\.sql\\.(catalog.*|defaultCatalog|extensions.*|warehouse\\..*|globalTempDatabase|hive\\.(metastore|thriftServer)\\..*"
              + "|(streaming\\.)?ui\\.(retained|enabled).*|.*Listeners|.*\\.maxThreadThreshold|cache\\.serializer|debug"
              + "|codegen\\.(cache\\..*|comments)|event\\.truncate\\.length|defaultUrlStreamHandlerFactory\\..*"
              + "|filesourceTableRelationCacheSize|metadataCacheTTLSeconds|legacy\\.sessionInitWithConfigDefaults"
              + "|sources\\.(disabledJdbcConnProviderList|schemaStringLengthThreshold))");

  static final String GROUP_CLASS = "aloft.spark.SparkGroup";

  private static final String JARS = "spark.jars";
  private static final Group GROUP =
      new Group(
              "spark",
              List.of(
                  Group.Member.of("spark", "scala", "dep"),
                  Group.Member.of("sql", "sql").withTemplates(),
                  Group.Member.of("pyspark", "python", "ipyspark"),
                  Group.Member.of("r", "r", "ir"),
                  Group.Member.of("fs", "shell")))
          .withImpersonation();

  public SparkCommand() {
    this(null);
  }

  @Override
  public Group group() {
    return GROUP;
  }

  /** Spark's own ways to name jars count as dependencies, so they too need no restart. */
  @Override
  public List<Dependency> dependencies(Setting setting) {
    Map<String, String> properties = setting.propertyValues();
    return Stream.of(
            setting.dependencies().stream(), SparkPackages.namedIn(properties), files(properties))
        .flatMap(part -> part)
        .toList();
  }

  @Override
  public ExtraRepositories extraRepositories(Launch launch) throws IOException {
    return launch.setting.propertyValues().containsKey(PACKAGES)
        ? new SparkPackages(SparkSetup.read(launch, false)).repositories()
        : ExtraRepositories.NONE;
  }

  private static Stream<Dependency> files(Map<String, String> properties) {
    return items(properties, JARS)
        .filter(SparkCommand::isFile)
        .map(jar -> new Dependency(pathOf(jar), List.of()));
  }

  /** As Spark reads it: as a URI if it is one. */
  private static String pathOf(String jar) {
    try {
      return new URI(jar).getPath();
    } catch (URISyntaxException plainPath) {
      return jar.replaceFirst("^file:/+", "/");
    }
  }

  /** Patterns, renamings and other schemes are left to Spark. */
  private static boolean isFile(String jar) {
    return jar.matches("(file:)?/[^*?#]*");
  }

  private static Stream<String> items(Map<String, String> properties, String name) {
    return WordLists.items(properties.getOrDefault(name, ""));
  }

  @Override
  public Map<String, String> otherProperties(Setting setting) {
    Map<String, String> others = setting.propertyValues();
    others.put(JARS, items(others, JARS).filter(jar -> !isFile(jar)).collect(joining(",")));
    others.keySet().removeAll(List.of(PACKAGES, EXCLUDES));
    return others;
  }

  @Override
  public boolean addsJarsWhileRunning() {
    return true;
  }

  @Override
  public boolean suitsSpare(Launch launch) {
    try {
      return !SparkSetup.inCluster(launch);
    } catch (IOException toldAtTheFirstRun) {
      return false;
    }
  }

  @Override
  public boolean isSessionProperty(String name) {
    return name.startsWith("spark.sql.") && !STATIC_SQL_PROPERTY.matcher(name).matches();
  }

  @Override
  public Endpoint findInCluster(Launch launch, Endpoint.Address address) throws IOException {
    return YarnWorker.find(SparkSetup.read(launch, false), address);
  }

  @Override
  public Endpoint start(Launch launch) throws IOException {
    if (training != null) {
      launch.archiveRecorder.joinIn(training);
    }
    SparkSetup setup = SparkSetup.read(launch, training != null);
    setup.check();
    Optional<String> compatibilityWarning = setup.home().compatibilityWarning();
    if (compatibilityWarning.isPresent()) {
      launch.log.append(compatibilityWarning.get());
    }
    SparkSubmit submit = new SparkSubmit(setup);
    SparkProperties properties = setup.properties().copy();
    Lakehouse lakehouse = Lakehouse.of(setup);
    lakehouse.configure(properties);
    List<Path> jars = gatherJars(setup, properties, lakehouse.libraries());
    complete(submit, properties);
    return properties.inCluster()
        ? YarnWorker.submit(setup, properties)
        : LaunchedWorker.of(
            launch, submit.start(properties, jars, MAIN_CLASS, List.of(GROUP_CLASS)));
  }

  /** Fetches the setting's jars and packages, and names them in the properties. */
  private static List<Path> gatherJars(
      SparkSetup setup, SparkProperties properties, List<Dependency> morePackages)
      throws IOException {
    Launch launch = setup.launch();
    Map<String, String> own = launch.setting.propertyValues();
    List<Dependency> wanted = new ArrayList<>(launch.setting.dependencies());
    ExtraRepositories repositories = ExtraRepositories.NONE;
    SparkPackages packages = new SparkPackages(setup);
    if (packages.areLeftToSpark()) {
      morePackages.forEach(each -> properties.add(PACKAGES, each.artifact()));
    } else {
      List<Dependency> named =
          Stream.concat(SparkPackages.namedIn(properties.values), morePackages.stream()).toList();
      wanted.addAll(named);
      repositories = named.isEmpty() ? repositories : packages.repositories();
      properties.values.keySet().removeAll(List.of(PACKAGES, EXCLUDES));
    }
    files(own).forEach(wanted::add);
    List<Path> jars = launch.provide(wanted, repositories).stream().distinct().toList();
    List<String> provided = items(own, JARS).filter(SparkCommand::isFile).toList();
    String others = properties.take(JARS).orElse("");
    Stream.concat(
            jars.stream().map(SparkCommand::listItem),
            WordLists.items(others).filter(jar -> !provided.contains(jar)))
        .distinct()
        .map(jar -> properties.get(SparkProperties.MASTER).equals("yarn") ? plainlyNamed(jar) : jar)
        .forEach(jar -> properties.add(JARS, jar));
    return jars;
  }

  /** In a container Spark reads a jar's name as a URI, and fails on one with a space. */
  private static String plainlyNamed(String jar) {
    String name = jar.substring(jar.lastIndexOf('/') + 1);
    return jar.startsWith("file:") && name.contains("%") && !name.contains("#")
        ? jar + "#" + name.replace('%', '_')
        : jar;
  }

  /** A file as Spark's lists name it. */
  static String listItem(Path file) {
    return file.toUri().toString().replace(",", "%2C");
  }

  private static void complete(SparkSubmit submit, SparkProperties properties) throws IOException {
    SparkSetup setup = submit.setup();
    Launch launch = setup.launch();
    properties.values.putIfAbsent("spark.app.name", "Aloft");
    properties.hide(launch.setting.passwordNames());
    Optional<Kerberos> login = Kerberos.among(properties.values);
    for (String prefix : Kerberos.PREFIXES) {
      properties.values.keySet().removeAll(List.of(prefix + ".principal", prefix + ".keytab"));
    }
    // With these Spark renews its executors' tokens, but it refuses them beside a proxy user.
    if (login.isPresent() && submit.proxyUser().isEmpty()) {
      properties.values.put("spark.kerberos.principal", login.get().principal());
      properties.values.put("spark.kerberos.keytab", login.get().keytab());
    }
    if (setup.onYarn() && setup.hasPySpark()) {
      properties.values.putIfAbsent("spark.yarn.isPython", "true");
    }
    if (!setup.runsTasksInDriver()) {
      // The user's options come last, so they win.
      properties.values.merge(
          "spark.executor.extraJavaOptions",
          SparkSubmit.ARROW_OPTIONS,
          (users, own) -> own + " " + users);
    }
    // The worker gets the setting's properties again, and must not lay them over what they became.
    launch.setting.propertyValues().keySet().stream()
        .filter(name -> name.startsWith("spark."))
        .filter(
            name ->
                !List.of(PACKAGES, EXCLUDES).contains(name)
                    && !name.matches("spark\\.driver\\.\\w+JavaOptions"))
        .forEach(name -> properties.add("spark.aloft.submitted", name));
  }
}
