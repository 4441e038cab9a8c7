package aloft.spark.sql;

import java.util.List;
import java.util.Set;

/**
 * Finds the end of a {@code BEGIN ... END} script, which is one statement with semicolons inside.
 *
 * <p>Spark does not reserve {@code BEGIN}, {@code END} or the other keywords of scripts, so columns
 * may have those names. Therefore a keyword counts only where a statement of the script can start.
 */
final class Script {
  /** The keywords after which an expression needs an operand. */
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          ("CASE WHEN THEN ELSE IF ELSEIF WHILE FOR AND OR NOT BETWEEN LIKE ILIKE RLIKE REGEXP DIV"
                  + " SELECT DISTINCT FROM WHERE HAVING BY ON AS")
              .split(" "));

  /** How many blocks, conditionals and loops are open. */
  private int depth;

  private List<String> words = List.of();
  private int at;

  /**
   * Takes the words up to the next semicolon, and returns whether the statement goes on after it.
   * Those words open any number of constructs, and then hold one statement or close one construct.
   */
  boolean continuesAfter(List<String> part) {
    words = part;
    at = 0;
    while (at < words.size()) {
      skipLabel();
      String keyword = word(at++);
      if ((depth == 0 && !keyword.equals("BEGIN")) || !enter(keyword)) {
        break;
      }
    }
    return depth > 0;
  }

  /** Reads the header that the keyword starts, and returns whether a statement follows it. */
  private boolean enter(String keyword) {
    switch (keyword) {
      case "BEGIN", "LOOP", "REPEAT" -> {
        depth++;
        at += word(at).equals("NOT") && word(at + 1).equals("ATOMIC") ? 2 : 0;
      }
      case "IF", "CASE", "WHILE", "FOR" -> {
        depth++;
        skipCondition();
      }
      case "ELSEIF", "WHEN" -> skipCondition();
      case "ELSE" -> {}
      case "DECLARE" -> {
        return skipHandlerConditions();
      }
      case "END", "UNTIL" -> {
        depth--;
        return false;
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void skipLabel() {
    at += word(at + 1).equals(":") ? 2 : 0;
  }

  /** Goes past the header's {@code THEN} or {@code DO}, and over any {@code CASE} expressions. */
  private void skipCondition() {
    int parentheses = 0;
    int cases = 0;
    while (at < words.size()) {
      boolean isOperand = needsOperand(word(at - 1));
      String word = word(at++);
      parentheses += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
      if (parentheses > 0) {
        continue;
      }
      if (word.equals("CASE") && !word(at - 2).equals(".")) {
        cases++;
      } else if (!isOperand && word.equals("END") && cases > 0) {
        cases--;
      } else if (!isOperand && cases == 0 && (word.equals("THEN") || word.equals("DO"))) {
        return;
      }
    }
  }

  private static boolean needsOperand(String previous) {
    return BEFORE_OPERAND.contains(previous) || previous.matches("[-+*/%=<>!&|^~.,:\\[]+");
  }

  /** Goes past the start of a handler. It returns false for any other declaration. */
  private boolean skipHandlerConditions() {
    if (!word(at + 1).equals("HANDLER") || !word(at + 2).equals("FOR")) {
      return false;
    }
    at += 2;
    do {
      at++;
      if (word(at).equals("SQLSTATE")) {
        at += word(at + 1).equals("VALUE") ? 2 : 1;
      } else if (word(at).equals("NOT")) {
        at++;
      }
      at++;
    } while (word(at).equals(",") || word(at).equals("."));
    return true;
  }

  private String word(int index) {
    return index >= 0 && index < words.size() ? words.get(index) : "";
  }
}
