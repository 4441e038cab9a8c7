package aloft.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An interpreter's view of one run. Safe to use from any thread. */
public interface RunContext {
  /**
   * The property that limits which modules in {@code files/} the run may import by their bare
   * names. They are separated by slashes. Without it, the run may import any.
   */
  String MODULES_PROPERTY = "aloft.files.modules";

  /**
   * Starts the name of each of the {@link #properties} that a conf paragraph has set for this
   * session alone. Only Spark's SQL settings are passed in this way.
   */
  String SESSION_PROPERTY = "session:";

  /** The one of the {@link #properties} that is true for a run that {@link #setsUp}. */
  String SET_UP_PROPERTY = "setup";

  /** Unique among all runs. */
  String runId();

  /** The same for runs that share their variables. */
  String sessionId();

  /**
   * Whether the session is one that the viewers of a note's report take turns in. Nothing that one
   * run leaves there should reach the next, except under the names that it {@linkplain #report
   * reports}.
   */
  default boolean servesReports() {
    return false;
  }

  String user();

  /** The note whose paragraph this run is. */
  default String noteId() {
    return notebook().origin().noteId();
  }

  /** What the paragraph's prefix holds in parentheses, as in {@code %sql(limit=10)}. */
  Map<String, String> properties();

  /**
   * Whether the interpreter should first install what its failures {@linkplain RunFailure#withSetUp
   * offer}. The server allows this only to those who may change what others run on.
   */
  default boolean setsUp() {
    return Boolean.parseBoolean(properties().get(SET_UP_PROPERTY));
  }

  /**
   * A line that starts with a display marker, such as {@code %html}, begins that kind of output.
   */
  void print(String text);

  void show(Table table);

  /**
   * Shows the first rows of a result that can be read again without changing anything. If they are
   * not all, the rest is read when someone needs it, or at once if the paragraph shows a chart.
   */
  default void show(Table firstRows, AllRows all) throws Exception {
    show(firstRows);
  }

  /** Shows the first rows of a result that can be read only once, and keeps all of it now. */
  default void showOnce(List<Table.Column> columns, int limit, AllRows all) throws Exception {
    try (all) {
      show(
          columns,
          limit,
          sink -> {
            all.read(sink, this);
            return true;
          });
    }
  }

  /**
   * Shows a running query's first rows as soon as they have come, and goes on reading so that the
   * others are this run's too. If the query can be repeated, it is stopped after a short time,
   * unless the paragraph shows a chart.
   */
  default void show(List<Table.Column> columns, int limit, RowStream rows) throws Exception {
    TableBuilder firstRows = new TableBuilder(columns, limit);
    rows.read(firstRows::add);
    show(firstRows.build());
  }

  void show(Markup markup);

  /** Shows a value that has several forms, or one that will be {@linkplain #update updated}. */
  default void show(Bundle bundle) {
    show(new Markup(Markup.Kind.TEXT, bundle.data().getOrDefault(Bundle.PLAIN_TEXT, "") + "\n"));
  }

  /**
   * Replaces every output in the note that was shown with the bundle's id, by whichever run. It is
   * cheap to call often, since only the latest of a quick series is sent.
   */
  default void update(Bundle bundle) {}

  /**
   * Removes what this run has shown so far.
   *
   * @param wait whether to leave it until the next output comes, so that an animation does not
   *     flicker
   */
  default void clear(boolean wait) {}

  /**
   * Asks the person who ran the paragraph for a line of text, and waits for it.
   *
   * @param secret whether the text is a password, which is hidden while typed and masked in outputs
   * @throws RunFailure at once if the run was not started in the page, so that nobody could answer
   * @throws InterruptedException if the run is cancelled meanwhile, whichever thread has asked
   */
  default String readLine(String prompt, boolean secret) throws RunFailure, InterruptedException {
    throw new RunFailure("Only a running paragraph can ask for input.");
  }

  /** Says what the run is waiting for, such as "Starting Spark". An empty step removes it. */
  void step(String step);

  /** Shows a job under the paragraph, in place of the one with its id. Cheap to call often. */
  void progress(Job job);

  /** Shows a form, and returns its values: at most one, unless it has checkboxes. */
  List<String> ask(Form form);

  /**
   * Finds a value by its name alone. It is the first that there is of: a parameter of the run, a
   * form of the paragraph, a form of the note, and what was typed in the paragraph's own text box.
   */
  default Optional<Parameter> parameter(String name) {
    return Optional.empty();
  }

  /** The names for which {@link #parameter} finds a value. */
  default List<String> parameterNames() {
    return List.of();
  }

  /**
   * Makes this paragraph the last in the run of its note, provided that it succeeds. The caller
   * then stops the paragraph's code. Only the first call counts.
   *
   * @param value a {@linkplain Pool plain value}, which a note that has called this one gets
   */
  default void exit(@Nullable Object value) {}

  /** Reads one of the user's stored credentials, which the session's outputs mask from then on. */
  default String secret(String scope, String key) {
    throw new IllegalStateException("Only a running paragraph can read a secret.");
  }

  /** The keys that {@link #secret} takes, by scope. */
  default Map<String, List<String>> secretKeys() {
    throw new IllegalStateException("Only a running paragraph can read a secret.");
  }

  /** Adds to the names that the run has defined and used, as {@link NamesBuilder} does. */
  void report(Names names);

  /**
   * Registers what stops this run's work. On a cancel the actions run first, and then the run's
   * thread is interrupted. If the run is already cancelled, the action runs at once.
   */
  void onCancel(Runnable action);

  /** What lies beyond the paragraph. It can still be used when the run is over. */
  Notebook notebook();
}
