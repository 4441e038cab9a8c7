package aloft.server.notes.format;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The magic command that a cell starts with.
 *
 * @param word its name, in lower case
 * @param doubled whether it has two percent signs, as Jupyter's cell magics do
 * @param arguments the rest of its line
 * @param upToArguments the start of the cell, as far as the arguments
 * @param wholeLine the start of the cell, through the end of the magic's line
 */
record CellMagic(
    String word, boolean doubled, String arguments, String upToArguments, String wholeLine) {
  private static final Pattern MAGIC =
      Pattern.compile("(\\s*+%(%)?([\\w-]++)[ \\t]*+)([^\\n]*+)\\n?");
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?i)(?:select|with|show|create|insert|describe|desc|drop|alter|use|set|update|delete"
              + "|merge|explain|cache|truncate|refresh|values)\\b(?! *<<).*|(?:-- |/\\*|\\().*");

  static Optional<CellMagic> in(String source) {
    Matcher found = MAGIC.matcher(source);
    return found.lookingAt()
        ? Optional.of(
            new CellMagic(
                found.group(3).toLowerCase(Locale.ROOT),
                found.group(2) != null,
                found.group(4).strip(),
                found.group(1),
                found.group()))
        : Optional.empty();
  }

  /** Returns the language that a cell of Jupyter's names for itself. */
  static Optional<String> languageOf(String source) {
    return in(source).filter(CellMagic::isForTheCell).flatMap(CellMagic::language);
  }

  /** Whether the cell is SQL that does not itself name Spark. */
  static boolean isPlainSql(String source, String kernelLanguage) {
    return !source.isBlank()
        && Kernel.standard(kernelLanguage).isPresent()
        && languageOf(source).orElse(kernelLanguage).equals(Kernel.SQL)
        && in(source).filter(magic -> magic.word.contains("spark")).isEmpty();
  }

  /** A single sign on a line of its own is how Databricks and Zeppelin name a cell's language. */
  boolean isForTheCell() {
    return doubled || arguments.isEmpty();
  }

  Optional<String> language() {
    return Kernel.standard(word);
  }

  /** Whether the cell is nothing but a line such as {@code %sql select 1}. */
  boolean isOneLineOfSql(String source) {
    return !doubled
        && word.equals("sql")
        && isFollowedBySql()
        && source.substring(wholeLine.length()).isBlank();
  }

  boolean isFollowedBySql() {
    return STATEMENT.matcher(arguments).matches();
  }

  /** Returns the value of an option that is written as {@code -o x} or {@code --output=x}. */
  Optional<String> option(String letter, String name) {
    List<String> words = Arrays.asList(arguments.split("[\\s=]+", -1));
    int index = Math.max(words.indexOf("-" + letter), words.indexOf("--" + name));
    return index < 0 || index + 1 == words.size()
        ? Optional.empty()
        : Optional.of(words.get(index + 1));
  }

  /** Returns the variable into which sparkmagic copies the cell's result. */
  Optional<String> output() {
    return option("o", "output").filter(name -> name.matches("[A-Za-z_]\\w*"));
  }
}
