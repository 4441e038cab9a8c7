package aloft.repl;

import aloft.api.RunFailure;
import aloft.api.RunFailure.Position;
import aloft.repl.compiler.Diagnostic;
import aloft.repl.task.MissingValueException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Words a paragraph's failures in terms of what the user typed. */
final class Failures {
  private static final int MOST_LINES = 10;
  private static final Pattern QUERY =
      Pattern.compile("(?i)\\s*+(select|with|create|insert|show|describe|drop)\\s++[\\w*`'(]");

  private static final Pattern LATE_PACKAGE = Pattern.compile("(?m)^package [\\w.]+[ \\t]*[{;]?$");

  /** A class of a paragraph, or of a line in spark-shell or Zeppelin, with its own name last. */
  private static final Pattern UNSTABLE_NAME =
      Pattern.compile("\\$(?:paragraph\\d+\\.\\$body|line\\d+\\.\\$read(?:\\$\\$iw)*)\\$(\\w+)");

  private record Place(Source source, int line) {
    String text() {
      return source.line(line);
    }
  }

  private final Workspace workspace;
  private final Source source;

  Failures(Workspace workspace, Source source) {
    this.workspace = workspace;
    this.source = source;
  }

  /** The compiler may find this, or the rewriting of its classes, which makes them longer. */
  static RunFailure tooLong() {
    return new RunFailure(
        "Nothing ran, since the paragraph or one of its methods compiles to more than the JVM's 64 kB for a method. Split it in two.");
  }

  RunFailure ofCompiling(List<Diagnostic> errors, boolean isPackage) {
    if (errors.stream().anyMatch(error -> error.message().contains("\nMethod too large: "))) {
      return tooLong();
    }
    return new RunFailure(
        errors.stream().map(this::describe).collect(Collectors.joining("\n"))
            + (isPackage ? packageAdvice(errors) : advice()),
        "",
        errors.stream().flatMap(error -> positionOf(error).stream()).findFirst());
  }

  private static String packageAdvice(List<Diagnostic> errors) {
    return errors.stream()
            .anyMatch(
                error ->
                    error
                        .message()
                        .matches(
                            "(?s)not found: .*|expected class or object.*|.* of package spark\\b.*"))
        ? """

        A paragraph that starts with package is a source file. It holds only classes, traits and \
        objects, and sees none of the note's values or imports, so import what it needs here.\
        """
        : "";
  }

  /** A library that stores a class's name cannot find it again if the name is a paragraph's. */
  private static Optional<String> loadingAdvice(Throwable failure) {
    Matcher name = UNSTABLE_NAME.matcher(String.valueOf(failure.getMessage()));
    boolean isLookUp =
        failure instanceof ClassNotFoundException || failure instanceof NoSuchMethodException;
    return isLookUp && name.find()
        ? Optional.of(
            """
            %s was defined outside a package, so it cannot be loaded by name. Define it, with its \
            companion object, in a paragraph that starts with a line such as "package com.example". \
            Then save the model or the data again.\
            """
                .formatted(name.group(1)))
        : Optional.empty();
  }

  private String advice() {
    if (LATE_PACKAGE.matcher(source.code()).find()) {
      return "\nA package clause has to start its paragraph. Move what is above it.";
    }
    return QUERY.matcher(source.code()).lookingAt()
        ? "\nThis paragraph ran as Scala. If it is SQL, start it with %sql."
        : "";
  }

  /** The message, and beneath it the line with a caret. */
  String describe(Diagnostic diagnostic) {
    String message =
        (diagnostic.isError() ? "error: " : "warning: ") + Source.unwrapNames(diagnostic.message());
    return positionOf(diagnostic)
        .map(
            position -> {
              String line = source.line(position.line());
              String indent = line.substring(0, Math.min(position.column() - 1, line.length()));
              return "line %d:%d: %s\n%s\n%s^"
                  .formatted(
                      position.line(),
                      position.column(),
                      message,
                      line,
                      indent.replaceAll("[^\t]", " "));
            })
        .orElse(message);
  }

  private Optional<Position> positionOf(Diagnostic diagnostic) {
    return diagnostic.offset() < 0
        ? Optional.empty()
        : Optional.of(source.positionOf(diagnostic.offset()));
  }

  /**
   * Leads with the root cause, which for a failed job is the task's exception. What libraries
   * wrapped around it is left to the detail, but an exception of the user's own is not.
   */
  RunFailure ofRunning(Throwable thrown) {
    List<Throwable> rootFirst = new ArrayList<>();
    for (Throwable link = thrown;
        link != null && !rootFirst.contains(link);
        link = link.getCause()) {
      rootFirst.add(0, link);
    }
    List<Place> places =
        rootFirst.stream()
            .flatMap(link -> Arrays.stream(link.getStackTrace()))
            .flatMap(frame -> placeOf(frame).stream())
            .distinct()
            .toList();

    List<String> lines = new ArrayList<>(List.of(headline(rootFirst.get(0))));
    places.stream().limit(MOST_LINES).map(this::describe).forEach(lines::add);
    rootFirst.stream()
        .skip(1)
        .filter(this::isUsersOwn)
        .forEach(link -> lines.add("which caused " + headline(link)));
    rootFirst.stream().flatMap(link -> loadingAdvice(link).stream()).limit(1).forEach(lines::add);
    if (thrown instanceof ClassNotFoundException && loadingAdvice(thrown).isEmpty()) {
      lines.add(
          "If a paragraph that starts with package defines this class, run it first. If a library"
              + " has the class, add that to the setting's dependencies.");
    }

    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return new RunFailure(
        Source.unwrapNames(String.join("\n", lines)),
        trace.toString(),
        places.stream()
            .filter(place -> place.source().equals(source))
            .findFirst()
            .map(
                place ->
                    new Position(
                        place.line(),
                        place.text().length() - place.text().stripLeading().length() + 1)));
  }

  private static String headline(Throwable failure) {
    return failure instanceof MissingValueException
            || failure instanceof UnserializableValueException
        ? String.valueOf(failure.getMessage())
        : failure.toString().strip();
  }

  private boolean isUsersOwn(Throwable failure) {
    return Arrays.stream(failure.getStackTrace()).limit(1).anyMatch(f -> placeOf(f).isPresent());
  }

  private Optional<Place> placeOf(StackTraceElement frame) {
    return workspace
        .sourceOf(frame)
        .filter(found -> frame.getLineNumber() > 0)
        .map(found -> new Place(found, frame.getLineNumber()));
  }

  private String describe(Place place) {
    String where = place.source().equals(source) ? "" : " of an earlier paragraph";
    return "  at line %d%s: %s".formatted(place.line(), where, place.text().strip());
  }
}
