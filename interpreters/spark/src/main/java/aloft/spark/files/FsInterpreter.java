package aloft.spark.files;

import aloft.api.Interpreter;
import aloft.api.Markup;
import aloft.api.RunContext;
import aloft.api.RunFailure;
import aloft.api.Storage;
import aloft.spark.NoteSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code %fs}: one command of {@code dbutils.fs} on each line, such as {@code ls /data}. */
public final class FsInterpreter implements Interpreter {
  private static final Pattern WORD =
      Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|(\\S++)");
  private static final Pattern OPTION =
      Pattern.compile("-([rf]+)|--(recurse|overwrite)(?:=true)?|--maxBytes=(\\d{1,9})");
  private static final String USAGE =
      "%fs takes ls PATH, head [--maxBytes=N] FILE, cp [-r] FROM TO, mv [-r] FROM TO, rm [-r] PATH,"
          + " mkdirs PATH and put [-f] FILE TEXT. Put quotes around a word that has spaces.";

  /** The number of arguments that each command takes. */
  private static final Map<String, Integer> COMMANDS =
      Map.of("ls", 1, "head", 1, "cp", 2, "mv", 2, "rm", 1, "mkdirs", 1, "put", 2);

  private record Command(
      int line,
      String name,
      List<String> arguments,
      boolean recurse,
      boolean overwrite,
      int maxBytes) {}

  private final NoteSession note;

  public FsInterpreter(NoteSession note) {
    this.note = note;
  }

  /** Nothing is run unless every line is understood. */
  @Override
  public void run(String code, RunContext context) throws Exception {
    List<Command> commands = new ArrayList<>();
    List<String> lines = code.lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      if (!lines.get(index).matches("\\s*(#.*)?")) {
        commands.add(parse(lines.get(index), index + 1));
      }
    }
    Storage storage = note.storage(context);
    for (Command command : commands) {
      try {
        note.runJobs(context, () -> execute(command, storage, context));
      } catch (IOException | IllegalArgumentException failure) {
        throw failure(String.valueOf(failure.getMessage()), command.line);
      }
    }
  }

  private static Command parse(String text, int line) throws RunFailure {
    List<String> words = new ArrayList<>();
    boolean recurse = false;
    boolean overwrite = false;
    int maxBytes = Storage.HEAD_BYTES;
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      Matcher option = OPTION.matcher(word.group());
      if (option.matches()) {
        String letters = Objects.toString(option.group(1), "");
        recurse |= letters.contains("r") || "recurse".equals(option.group(2));
        overwrite |= letters.contains("f") || "overwrite".equals(option.group(2));
        maxBytes = option.group(3) == null ? maxBytes : Integer.parseInt(option.group(3));
      } else if (word.group().startsWith("-")) {
        throw failure("The option " + word.group() + " is not supported. " + USAGE, line);
      } else if (word.group(1) != null) {
        words.add(word.group(1).replaceAll("\\\\([\"\\\\])", "$1"));
      } else {
        words.add(Objects.toString(word.group(2), word.group()));
      }
    }
    if (words.equals(List.of("ls"))) {
      words.add("/");
    }
    String name = words.isEmpty() ? text.strip() : words.remove(0);
    if (!COMMANDS.containsKey(name)) {
      throw failure("%fs " + name + " is not supported. " + USAGE, line);
    } else if (COMMANDS.get(name) != words.size()) {
      throw failure(name + " has the wrong number of arguments. " + USAGE, line);
    }
    return new Command(line, name, words, recurse, overwrite, maxBytes);
  }

  private static RunFailure failure(String message, int line) {
    return new RunFailure(message, "", Optional.of(new RunFailure.Position(line, 1)));
  }

  private Command execute(Command command, Storage storage, RunContext context)
      throws IOException, RunFailure {
    String path = command.arguments.get(0);
    switch (command.name) {
      case "ls" -> context.show(Storage.table(storage.list(path), note.engine().rowLimit(context)));
      case "head" ->
          context.show(new Markup(Markup.Kind.TEXT, storage.head(path, command.maxBytes)));
      case "cp" -> storage.copy(path, command.arguments.get(1), command.recurse);
      case "mv" -> storage.move(path, command.arguments.get(1), command.recurse);
      case "put" -> storage.put(path, command.arguments.get(1), command.overwrite);
      case "mkdirs" -> storage.makeFolders(path);
      default -> {
        if (!storage.remove(path, command.recurse)) {
          context.print("There is nothing to remove at " + path + ".\n");
        }
      }
    }
    return command;
  }

  @Override
  public void close() {
    note.close();
  }
}
