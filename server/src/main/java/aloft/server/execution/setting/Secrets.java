package aloft.server.execution.setting;

import aloft.protocol.SecretNames;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a setting's secrets from its other values, also where nobody has marked them. */
public final class Secrets {
  static final String MASK = "********";

  /** A shorter one would be found in any text. */
  private static final int SHORTEST_TO_HIDE = 4;

  /** In a URL, a connection string or JVM options. It may be quoted, and may hold an at sign. */
  private static final Pattern WITHIN =
      Pattern.compile(
          """
          (?: %s=["'{]?+ | ://[^/:@\\s]{1,200}:(?!\\d+[;?]) | jdbc:oracle:\\w+:[^/@\\s]{1,200}/ )
          ( (?<=")[^"]+ | (?<=')[^']+ | (?<=\\{)(?:[^}]|}})++ | (?<==)[^&;\\s]+
          | (?<=:)[^/\\s]{1,500}(?=@) | (?<=/)[^@\\s]{1,500}(?=@) )
          """
              .formatted(SecretNames.WORD),
          Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

  /** As errors quote them: in JSON, YAML, code, an HTTP header or a signed URL. */
  private static final Pattern QUOTED_IN_TEXT =
      Pattern.compile(
          """
          ( %s (?:\\\\?["'])? \\s*[:=]\\s* | authorization\\W{1,6}(?:basic|token)\\s+
          | \\bbearer\\s+(?=\\S{8}) | [?&](?:sig|[\\w-]{0,20}signature|key)= )
          (?: \\\\?"[^"\\n]*" | '[^'\\n]*' | [^\\s&;"']+ )
          """
              .formatted(SecretNames.WORD),
          Pattern.CASE_INSENSITIVE | Pattern.COMMENTS);

  private Secrets() {}

  public static boolean isSecretName(String name) {
    return SecretNames.matches(name);
  }

  /** The value with its secret, or its secret parts, replaced by a mask. */
  static String masked(String name, String value, boolean marked) {
    if (isWhollySecret(name, value, marked)) {
      return MASK;
    }
    return WITHIN
        .matcher(value)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(value.substring(found.start(), found.start(1))) + MASK);
  }

  /** Puts the earlier value's secrets back where masks have come in their place. */
  static String unmasked(String name, String given, String earlier, boolean marked) {
    String restored = given;
    if (given.contains(MASK)) {
      for (String secret : in(name, earlier, marked).toList()) {
        restored = restored.replaceFirst(Pattern.quote(MASK), Matcher.quoteReplacement(secret));
      }
    }
    return restored.equals(MASK) ? "" : restored;
  }

  private static Stream<String> in(String name, String value, boolean marked) {
    return isWhollySecret(name, value, marked)
        ? Stream.of(value)
        : WITHIN.matcher(value).results().map(found -> found.group(1));
  }

  static boolean isWhollySecret(String name, String value, boolean marked) {
    return !value.isEmpty() && (marked || (isSecretName(name) && !value.matches("true|false")));
  }

  /** The longest first. */
  public static List<String> of(Setting setting) {
    return Stream.concat(
            setting.properties().stream()
                .flatMap(
                    each -> in(each.name(), each.value(), each.type() == Property.Type.PASSWORD)),
            setting.environment().entrySet().stream()
                .flatMap(each -> in(each.getKey(), each.getValue(), false)))
        .sorted(Comparator.comparing(String::length).reversed())
        .toList();
  }

  /** For what a worker says of itself: its log and its errors. */
  public static String hiddenIn(String text, Setting setting) {
    return hidden(text, of(setting));
  }

  /** For text that leaves the server. It hides these secrets, and whatever looks like one. */
  public static String hiddenIn(String text, List<String> known) {
    return QUOTED_IN_TEXT.matcher(masked("", hidden(text, known), false)).replaceAll("$1" + MASK);
  }

  private static String hidden(String text, List<String> secrets) {
    return secrets.stream()
        .filter(secret -> secret.length() >= SHORTEST_TO_HIDE)
        .sorted(Comparator.comparing(String::length).reversed())
        .reduce(text, (hidden, secret) -> hidden.replace(secret, MASK));
  }
}
