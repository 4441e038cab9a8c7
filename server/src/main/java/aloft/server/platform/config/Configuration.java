package aloft.server.platform.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/**
 * The values of the server's options, fixed at its start.
 *
 * @param folder where the configuration files are, and what relative paths start from
 * @param given the options that something has set
 * @param variables laid over the server's environment for the workers on its machine
 */
public record Configuration(Path folder, Map<Option, String> given, Map<String, String> variables) {
  public static final String FILE = "aloft.properties";

  /** Nothing is set. */
  public static Configuration in(Path folder) {
    return new Configuration(folder, Map.of(), Map.of());
  }

  /** The folder's {@code aloft.properties}, and over it the environment. */
  public static Configuration read(Path folder, Map<String, String> environment)
      throws IOException {
    Configuration configuration = in(folder);
    Path file = folder.resolve(FILE);
    for (Map.Entry<Object, Object> entry : entries(file).entrySet()) {
      Option option =
          Arrays.stream(Option.values())
              .filter(each -> each.key.equalsIgnoreCase(entry.getKey().toString()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IOException(
                          "%s has the unknown option '%s'. %s.template lists those that exist."
                              .formatted(file, entry.getKey(), FILE)));
      configuration = configuration.with(option, entry.getValue().toString(), file.toString());
    }
    for (Option option : Option.values()) {
      String value = environment.get(option.variable());
      if (value != null) {
        configuration = configuration.with(option, value, option.variable());
      }
    }
    return configuration;
  }

  private static Properties entries(Path file) throws IOException {
    Properties entries = new Properties();
    if (Files.exists(file)) {
      try {
        entries.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
      } catch (IOException | IllegalArgumentException failure) {
        throw new IOException(
            "Cannot read %s as key=value lines in UTF-8: %s".formatted(file, failure), failure);
      }
    }
    return entries;
  }

  /** Refuses a value that is not of the option's kind, and names the source that gave it. */
  public Configuration with(Option option, String value, String source) throws IOException {
    String text = value.strip();
    String wanted =
        switch (option.kind) {
          case NUMBER -> text.matches("[0-9]{1,9}") ? "" : "a whole number";
          case FLAG -> text.matches("(?i)true|false") ? "" : "true or false";
          case NOTE_FORMAT -> text.matches("(?i)text|zpln") ? "" : "text or zpln";
          case WORKING_DIRECTORY -> text.matches("(?i)data|server|") ? "" : "data or server";
          case SEPARATION ->
              Separation.spellings().contains(text.toLowerCase(Locale.ROOT))
                  ? ""
                  : "one of " + String.join(", ", Separation.spellings());
          case TEXT, SECRET -> "";
        };
    if (!wanted.isEmpty()) {
      throw new IOException(
          "%s sets %s to '%s'. It has to be %s.".formatted(source, option.key, text, wanted));
    }
    Map<Option, String> next = new EnumMap<>(Option.class);
    next.putAll(given);
    next.put(option, text);
    return new Configuration(folder, next, variables);
  }

  /** These values, and the other's where none is given here. */
  public Configuration over(Configuration other) {
    Map<Option, String> next = new HashMap<>(other.given);
    next.putAll(given);
    return new Configuration(folder, next, variables);
  }

  public Configuration withVariables(Map<String, String> next) {
    return new Configuration(folder, given, Map.copyOf(next));
  }

  public String text(Option option) {
    return given.getOrDefault(option, option.fallback);
  }

  /** Nothing for an option that is empty. */
  public Optional<String> find(Option option) {
    return Optional.of(text(option)).filter(text -> !text.isEmpty());
  }

  public int number(Option option) {
    return Integer.parseInt(text(option));
  }

  public boolean flag(Option option) {
    return Boolean.parseBoolean(text(option));
  }

  public Optional<Path> path(Option option) {
    return find(option).map(text -> folder.resolve(text).normalize());
  }

  /** Items are separated by commas. */
  public List<String> list(Option option) {
    return Arrays.stream(text(option).split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** Leaves out the values, since some are secret. */
  @Override
  public String toString() {
    return "The configuration in " + folder;
  }
}
