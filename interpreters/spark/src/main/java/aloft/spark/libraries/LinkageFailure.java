package aloft.spark.libraries;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A linkage error, as read from the text of a failure. Text is all that is left of an error once it
 * has passed through Python, or has been quoted in another exception's message.
 *
 * @param named the classes that the error's message names, in order
 * @param callers the classes of the stack frames, innermost first
 */
record LinkageFailure(Kind kind, List<String> named, List<String> callers) {
  /** The kinds, in the order in which they are looked for. Each pattern captures the message. */
  enum Kind {
    /** A class was compiled for a newer Java. */
    NEWER_JAVA("java\\.lang\\.UnsupportedClassVersionError: (.*)"),
    /** A generated parser does not fit the ANTLR runtime that comes with Spark. */
    OTHER_ANTLR("(Could not deserialize ATN with version .*)"),
    /** The caller uses a method or a field that the named class lacks, or has in another form. */
    MISSING_MEMBER(
        "java\\.lang\\.(?:(?:NoSuchMethod|NoSuchField|Instantiation)Error: "
            + "|IncompatibleClassChangeError: (?=Expect|Found|Method))(.*)"),
    /** A class does not fit its superclass or interface, or may not use another class. */
    CHANGED_CLASS(
        "java\\.lang\\.(?:AbstractMethod|IncompatibleClassChange|IllegalAccess|Verify)"
            + "Error: (?!.*does not export)(.*(?:\\nException Details:\\s+Location:\\s+.*)?)"),
    /** The caller, or a class that it was loading, uses a class that cannot be found. */
    MISSING_CLASS("java\\.lang\\.NoClassDefFoundError: (?!Could not initialize)(\\S+).*"),
    /** The static initializer of the named class has failed before. */
    UNINITIALIZED("java\\.lang\\.NoClassDefFoundError: Could not initialize class (.*)");

    private final Pattern pattern;

    Kind(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }
  }

  private static final Pattern QUALIFIED_NAME = Pattern.compile("[\\w$]++(?:[./][\\w$]++)++");

  /** The types of a method's result and parameters, and of a field, say nothing of the cause. */
  private static final Pattern TYPES =
      Pattern.compile("'(?:abstract )?[^\\s']+ (?=[^\\s']+['(])|\\([^)]*\\)[\\w/$;\\[]*");

  /** A frame's class may follow the names of its loader and module, which end with a slash. */
  private static final Pattern FRAME =
      Pattern.compile("(?m)^[ \\t]+at (?:\\S*/)?([\\w.$]+)\\.[^.(\\s]+\\(");

  static Optional<LinkageFailure> in(String text) {
    for (Kind kind : Kind.values()) {
      List<MatchResult> errors = kind.pattern.matcher(text).results().toList();
      if (!errors.isEmpty()) {
        // Earlier mentions are headlines and wrappers. The last is followed by the error's own
        // frames, unless it shares them all with the exception before it.
        MatchResult error = errors.get(errors.size() - 1);
        return Optional.of(
            new LinkageFailure(
                kind,
                QUALIFIED_NAME
                    .matcher(TYPES.matcher(error.group(1)).replaceAll(" "))
                    .results()
                    .map(name -> name.group().replace('/', '.'))
                    .toList(),
                FRAME
                    .matcher(text.substring(error.end()) + "\n" + text)
                    .results()
                    .map(frame -> frame.group(1))
                    .distinct()
                    .toList()));
      }
    }
    return Optional.empty();
  }
}
