package aloft.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the user's code can reach through {@code z}, with the rights of whoever ran it. Calls wait
 * for the server. They throw {@link IllegalStateException} with the reason if it refuses, and
 * {@link java.util.concurrent.CancellationException} if the thread is interrupted.
 */
public interface Notebook {
  record Origin(
      String noteId,
      String noteName,
      String paragraphId,
      String paragraphTitle,
      String paragraphText) {}

  record Credential(String user, String password) {
    @Override
    public String toString() {
      return user;
    }
  }

  /**
   * When code is run beside each paragraph of this session.
   *
   * @param interpreter empty for the caller's own
   * @param noteId empty for every note
   */
  record Hook(boolean before, String interpreter, String noteId) {}

  /** Either {@code group:artifact:version} or a jar's path, less some {@code group:artifact}. */
  record Library(String artifact, List<String> exclusions) {}

  Origin origin();

  /** What the user has stored under the name of this worker's setting. */
  Optional<Credential> credential();

  Pool pool();

  Bindings bindings();

  /** Empty code removes the hook. */
  void hook(Hook hook, String code);

  /** Fetches libraries, from Maven's repositories or these, and adds them to the worker. */
  void load(List<Library> libraries, List<String> repositoryUrls);

  List<String> paragraphIds(String noteId);

  /** Queues the paragraphs to run one after the other, and returns at once. */
  void run(String noteId, List<String> paragraphIds);

  default void runParagraph(String noteId, String paragraphId, boolean refuseCaller) {
    if (refuseCaller && isCaller(noteId, paragraphId)) {
      throw new IllegalStateException(
          "A paragraph that runs itself never ends. To allow it, pass checkCurrent as false.");
    }
    run(noteId, List.of(paragraphId));
  }

  default void runParagraph(String noteId, int index, boolean refuseCaller) {
    List<String> all = paragraphIds(noteId);
    if (index < 0 || index >= all.size()) {
      throw new IllegalStateException(
          "There is no paragraph %d. Choose one from 0 to %d.".formatted(index, all.size() - 1));
    }
    runParagraph(noteId, all.get(index), refuseCaller);
  }

  /**
   * Runs a note in sessions of its own, and waits for its end. The paragraph shows the call, and a
   * cancel of the paragraph ends it.
   *
   * @param path absolute, or relative to the note that is running
   * @param params {@linkplain Pool plain values} for the note's forms, by name
   * @param timeoutSeconds zero for no limit
   * @return the plain value that the note has {@linkplain RunContext#exit exited} with, or null
   */
  @Nullable Object call(String path, Map<?, ?> params, double timeoutSeconds);

  /** Returns the id of the note that has this id or path. */
  String findNote(String idOrPath);

  /** Queues every paragraph but the caller. */
  default void runNote(String idOrPath) {
    String noteId = findNote(idOrPath);
    run(noteId, paragraphIds(noteId).stream().filter(id -> !isCaller(noteId, id)).toList());
  }

  private boolean isCaller(String noteId, String paragraphId) {
    return origin().noteId.equals(noteId) && origin().paragraphId.equals(paragraphId);
  }
}
