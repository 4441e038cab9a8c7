package aloft.server.notes.revision;

import static aloft.server.platform.ApiException.Reason.GIT_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.platform.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Runs the real {@code git} in a repository, so that remotes are reached with the keys, credential
 * helpers and proxies that the server's account has set up. No hook runs, and nothing asks for a
 * password.
 */
record GitCommand(Path top, String user) {
  private static final int TIMEOUT_MINUTES = 5;
  private static final int MAX_MESSAGE_LENGTH = 2000;
  private static final List<String> OPTIONS =
      List.of(
          "git",
          "--literal-pathspecs",
          "--no-optional-locks",
          "-c",
          "core.hooksPath=/dev/null",
          "-c",
          "core.fsmonitor=false",
          "-c",
          "commit.gpgSign=false");

  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  record Result(int status, byte[] output, String errors) {
    boolean succeeded() {
      return status == 0;
    }

    String text() {
      return new String(output, UTF_8);
    }

    /** What git said, without a user or a password that a remote's address has in it. */
    String message() {
      String said = (errors.isBlank() ? text() : errors).replaceAll("://[^/\\s]*@", "://").strip();
      return said.substring(0, Math.min(said.length(), MAX_MESSAGE_LENGTH));
    }
  }

  Result attempt(String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(OPTIONS)).directory(top.toFile());
    builder.command().addAll(List.of(arguments));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
    environment.put("GIT_TERMINAL_PROMPT", "0");
    environment.put("SSH_ASKPASS_REQUIRE", "force");
    environment.putIfAbsent("SSH_ASKPASS", "false");
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      environment.put("GIT_" + role + "_NAME", user);
      environment.put("GIT_" + role + "_EMAIL", "");
    }
    try {
      return await(builder.start());
    } catch (IOException failure) {
      throw GIT_UNAVAILABLE.because(
          "The server cannot run git (%s). Install it there.".formatted(failure.getMessage()));
    }
  }

  private static Result await(Process git) throws IOException {
    git.getOutputStream().close();
    CompletableFuture<byte[]> output = read(git.getInputStream());
    CompletableFuture<byte[]> errors = read(git.getErrorStream());
    try {
      CompletableFuture.allOf(git.onExit(), output, errors)
          .orTimeout(TIMEOUT_MINUTES, TimeUnit.MINUTES)
          .join();
      return new Result(git.exitValue(), output.join(), new String(errors.join(), UTF_8));
    } catch (CompletionException stuck) {
      git.descendants().forEach(ProcessHandle::destroy);
      git.destroy();
      throw GIT_UNAVAILABLE.because(
          "Git did not finish within %d minutes. Check that the server can reach the remote."
              .formatted(TIMEOUT_MINUTES));
    }
  }

  private static CompletableFuture<byte[]> read(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return stream.readAllBytes();
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        },
        Threads.BACKGROUND);
  }

  /** Throws git's own message if it fails. */
  Result run(String... arguments) {
    Result result = attempt(arguments);
    if (!result.succeeded()) {
      throw GIT_UNAVAILABLE.because("git %s failed: %s".formatted(arguments[0], result.message()));
    }
    return result;
  }

  /** Returns the one line that the command prints, or nothing if it fails. */
  Optional<String> line(String... arguments) {
    return Optional.of(attempt(arguments))
        .filter(Result::succeeded)
        .map(each -> each.text().strip());
  }

  /** Returns the entries that a command with {@code -z} prints. */
  List<String> entries(String... arguments) {
    return Arrays.stream(run(arguments).text().split("\0"))
        .filter(each -> !each.isEmpty())
        .toList();
  }
}
