package aloft.server.notes.format;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/**
 * Turns IPython's magics and shell commands into comments and back, by jupytext's rules, so that a
 * notebook is a valid script. A comment that looks like one of them gets a second comment sign.
 *
 * @param comment what starts a comment in the script's language
 * @param byJupytext whether the script was written by a program that follows those rules. In any
 *     other, a comment such as {@code # rm the old files} is only a comment
 */
record ScriptMagics(String comment, boolean python, boolean byJupytext) {
  private static final Pattern MAGIC = Pattern.compile("%{1,3}[a-zA-Z]");
  private static final Pattern SHELL = Pattern.compile("\\s*+[!?]\\s*+[A-Za-z.~$\\\\/{}]");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\s*+[a-zA-Z_][\\w$]*+\\s*+=\\s*+(%{1,3}|!)[a-zA-Z]");
  private static final Pattern HELP = Pattern.compile("\\s*+(?:# )*+\\S*\\?\\s*+");
  private static final Pattern AUTOMAGIC =
      Pattern.compile("(cat|cd|cp|mv|rm|rmdir|mkdir|copy|ddir|echo|ls|ldir|ren)($|\\s$|\\s[^=,])");

  List<String> commentOut(List<String> lines) {
    return change(lines, (indent, rest) -> indent + comment + " " + rest);
  }

  List<String> uncomment(List<String> lines) {
    return change(lines, (indent, rest) -> indent + uncomment(rest));
  }

  /** Removes one comment sign, with a space after it. */
  String uncomment(String line) {
    int length = line.startsWith(comment + " ") ? comment.length() + 1 : comment.length();
    return line.startsWith(comment) ? line.substring(length) : line;
  }

  private List<String> change(List<String> lines, BinaryOperator<String> change) {
    List<String> changed = new ArrayList<>();
    String quote = "";
    boolean continued = false;
    for (String line : lines) {
      boolean magic = quote.isEmpty() && (continued || isMagic(line));
      int indent = continued ? 0 : line.length() - line.stripLeading().length();
      changed.add(magic ? change.apply(line.substring(0, indent), line.substring(indent)) : line);
      continued = magic && python && line.stripTrailing().endsWith("\\");
      quote = magic ? "" : quoteAfter(line, quote);
    }
    return changed;
  }

  private boolean isMagic(String line) {
    String bare = line.stripLeading();
    while (bare.startsWith(comment)) {
      bare = uncomment(bare);
    }
    boolean indented = !line.equals(line.stripLeading());
    if (MAGIC.matcher(bare).lookingAt()) {
      return true;
    } else if (!python || line.startsWith("#!")) {
      return false;
    }
    return SHELL.matcher(bare).lookingAt()
        || (!indented && ASSIGNMENT.matcher(bare).lookingAt())
        || (byJupytext
            && (HELP.matcher(line).matches()
                || (!indented && AUTOMAGIC.matcher(bare).lookingAt())));
  }

  /** Returns the triple quote that is open after the line, given the one that is open before it. */
  String quoteAfter(String line, String before) {
    String open = before;
    int at = 0;
    while (at < line.length() && !(open.isEmpty() && line.startsWith(comment, at))) {
      String sign = line.substring(at, at + 1);
      if (!open.isEmpty() && line.startsWith(open, at)) {
        at += open.length();
        open = "";
      } else if (open.isEmpty() && "\"'".contains(sign)) {
        open = line.startsWith(sign.repeat(3), at) ? sign.repeat(3) : sign;
        at += open.length();
      } else {
        at += sign.equals("\\") ? 2 : 1;
      }
    }
    return open.length() == 3 ? open : "";
  }
}
