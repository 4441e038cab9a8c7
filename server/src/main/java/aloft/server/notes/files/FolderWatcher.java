package aloft.server.notes.files;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import aloft.server.platform.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Reports the note files and folders that changed, once the writer has paused. */
public final class FolderWatcher implements Closeable {
  /** Editors and git remove a file and then write it again; this outlasts the gap. */
  private static final int QUIET_MILLIS = 150;

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  private final WatchService service;
  private final Set<Path> folders = ConcurrentHashMap.newKeySet();

  /** A key stays with its folder through a rename, but goes on giving the first name. */
  private final Map<WatchKey, Path> latestNames = new ConcurrentHashMap<>();

  public FolderWatcher() throws IOException {
    service = FileSystems.getDefault().newWatchService();
  }

  public void watch(Path folder) {
    try {
      latestNames.put(folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY), folder);
      folders.add(folder);
    } catch (IOException failure) {
      LoggerFactory.getLogger(getClass()).warn("Cannot watch for changes: {}", failure.toString());
    }
  }

  public void start(Consumer<Set<Path>> listener) {
    Threads.BACKGROUND.execute(
        () -> {
          try {
            while (true) {
              listener.accept(nextChanges());
            }
          } catch (InterruptedException | ClosedWatchServiceException closed) {
            // The server is stopping.
          }
        });
  }

  private Set<Path> nextChanges() throws InterruptedException {
    Set<Path> changed = new HashSet<>();
    WatchKey key = service.take();
    Instant deadline = Instant.now().plus(LONGEST_WAIT);
    while (key != null) {
      Path folder = latestNames.getOrDefault(key, (Path) key.watchable());
      for (WatchEvent<?> event : key.pollEvents()) {
        // An event without a file means that some were lost, so the whole folder is in doubt.
        Path path = event.context() instanceof Path name ? folder.resolve(name) : folder;
        boolean isFolder =
            folders.contains(path) || (!NoteFolder.isHidden(path) && Files.isDirectory(path));
        if (isFolder || NoteFolder.mayBeNote(path)) {
          changed.add(path);
        }
      }
      if (!key.reset()) {
        latestNames.remove(key);
      }
      key = Instant.now().isBefore(deadline) ? service.poll(QUIET_MILLIS, MILLISECONDS) : null;
    }
    return changed;
  }

  @Override
  public void close() throws IOException {
    service.close();
  }
}
