package aloft.server.execution.launch;

import static aloft.server.testing.Api.awaitExit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import aloft.server.access.auth.Token;
import aloft.server.app.cli.BuiltInGroups;
import aloft.server.app.cli.Server;
import aloft.server.execution.launch.machine.Installation;
import aloft.server.execution.launch.machine.LocalMachine;
import aloft.server.platform.config.Configuration;
import aloft.server.platform.config.Option;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the real shell interpreter, and the real sudo. Every machine has the account nobody. */
@Tag("product")
class SeparationTest {
  private static final String ONE_ACCOUNT =
      "workers.separation=one-account\nworkers.account=nobody";

  @TempDir Path folder;
  private Server server;

  @BeforeEach
  void installWhereOthersCanRead() throws Exception {
    Path dist = Path.of("../target/dist").toRealPath();
    Files.createDirectories(folder.resolve("aloft/interpreters"));
    Files.createDirectories(folder.resolve("aloft/web"));
    for (String part : List.of("worker", "interpreters/sh", "samples")) {
      assertThat(
              succeeds("cp", "-RL", dist.resolve(part) + "", folder.resolve("aloft/" + part) + ""))
          .isTrue();
    }
    assertThat(succeeds("chmod", "-R", "go=rX", folder.toString())).isTrue();
    setMode(Files.createDirectory(folder.resolve("homes")), "rwxrwxrwx");
  }

  @AfterEach
  void stop() throws Exception {
    if (server != null) {
      server.close();
    }
    succeeds("sudo", "-n", "-u", "nobody", "rm", "-rf", folder.resolve("homes/nobody").toString());
  }

  private static boolean succeeds(String... command) throws Exception {
    return new ProcessBuilder(command).start().waitFor() == 0;
  }

  private static void setMode(Path path, String mode) throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  private static void assumeSudo() throws Exception {
    assumeTrue(
        succeeds("sudo", "-n", "-u", "nobody", LocalMachine.java(), "-version"),
        "This user cannot run Java as another account.");
  }

  private Api start(String options) throws IOException {
    Path file = folder.resolve(Configuration.FILE);
    Files.writeString(file, options + "\nworkers.folder=" + folder.resolve("homes/{account}"));
    setMode(file, "rw-------");
    server =
        Server.start(
            new Server.Options(
                folder.resolve("data"),
                Configuration.read(folder, Map.of(Option.PORT.variable(), "0")),
                Optional.of(new Token(TestServer.TOKEN)),
                new Installation(folder.resolve("aloft")),
                BuiltInGroups.commands()));
    return new Api(server.link());
  }

  @Test
  void anotherAccountGetsCopiesOfWhatItsUserMayRead() throws Exception {
    assumeSudo();
    Api admin = start(ONE_ACCOUNT);
    Api ann = admin.addUser("ann");
    ann.call("PUT", "/v1/files/hers.txt", "hello".getBytes(UTF_8)).body();
    admin.call("PUT", "/v1/files/private.txt", "secret".getBytes(UTF_8)).body();

    assertThat(admin.noteFor("sh", "").run("echo ran")).isEqualTo("ran\n");

    assertThat(ann.noteFor("sh", "").run("ls files/; cat files/hers.txt"))
        .isEqualTo("hers.txt\nhello");
  }

  @Test
  void untilTheAdminHasChosenOnlyAdminsRunCode() throws Exception {
    Api admin = start("");
    TestNote note = admin.addUser("ann").noteFor("sh", "");

    assertThat(note.run("echo ran")).contains("Only admins", "workers.separation");
    assertThat(note.run("%sh.conf\nLD_PRELOAD x")).contains("Only admins");
    assertThat(note.offered("ech▮")).isEmpty();
    assertThat(admin.workersOf("sh")).isEmpty();
    assertThat(note.run("%md *fine*")).contains("<em>fine</em>");
    assertThat(note.as(admin).run("echo ran")).isEqualTo("ran\n");
  }

  @Test
  void withOtherHostsThisMachineIsForAdmins() throws Exception {
    TestNote note = start("workers.separation=other-hosts").addUser("ann").noteFor("sh", "");

    assertThat(note.run("echo ran")).contains("Only admins can run code on the server's machine");
  }

  @Test
  void oneAccountReadsNothingOfTheServersAndOutlivesItsRestart() throws Exception {
    assumeSudo();
    assertThat(start("").noteFor("sh", "").run("id -un")).doesNotContain("nobody");
    server.closeKeepingWorkers();
    Api ann = start(ONE_ACCOUNT).addUser("ann");
    TestNote note = ann.noteFor("sh", "");

    assertThat(note.run("id -un")).as("not the worker from before").isEqualTo("nobody\n");
    for (String file : List.of("data", "data/aloft.db", "data/secret.key", Configuration.FILE)) {
      assertThat(note.run("cat '" + folder.resolve(file) + "'")).contains("Permission denied");
    }
    assertThat(note.run("cat /proc/" + ProcessHandle.current().pid() + "/environ"))
        .contains("Permission denied");
    assertThat(note.run("echo mine >file; cat file")).isEqualTo("mine\n");

    ProcessHandle child =
        ProcessHandle.of(
                Long.parseLong(note.run("setsid sleep 300 >/dev/null 2>&1 & echo $!").strip()))
            .orElseThrow();
    server.closeKeepingWorkers();
    Api admin = start(ONE_ACCOUNT);
    assertThat(admin.workersOf("sh")).hasSize(1);
    server.close();
    awaitExit(child);
  }

  @Test
  void aFileThatIsNoJarIsNotHandedToAWorker() throws Exception {
    assumeSudo();
    Api admin = start(ONE_ACCOUNT);
    Path link =
        Files.createSymbolicLink(folder.resolve("homes/db.jar"), folder.resolve("data/aloft.db"));
    admin
        .call(
            "PUT",
            "/interpreter/setting/sh",
            Map.of("dependencies", List.of(Map.of("groupArtifactVersion", link.toString()))))
        .body();

    assertThat(admin.noteFor("sh", "").run("echo ran")).contains("is not a .jar file");
  }

  @Test
  void eachUserHasTheirOwnAccountButNeverTheSystems() throws Exception {
    assumeSudo();
    Api admin = start("workers.separation=own-account");

    assertThat(admin.noteFor("sh", "").run("id -un").strip())
        .isEqualTo(System.getProperty("user.name"));
    assertThat(admin.addUser("nobody").noteFor("sh", "").run("id -un")).isEqualTo("nobody\n");
    assertThat(admin.addUser("daemon").noteFor("sh", "").run("id -un")).contains("system account");
    assertThat(admin.addUser("no-such").noteFor("sh", "").run("id -un")).contains("does not have");
  }

  @Test
  void aStartThatWouldNotSeparateIsRefused() throws Exception {
    assertThatThrownBy(() -> start("workers.separation=one-account"))
        .hasMessageContaining("set workers.account");
    assertThatThrownBy(() -> start("workers.separation=sandbox"))
        .hasMessageContaining("one of undecided, trusted");
    assertThatThrownBy(() -> start("workers.separation=one-account\nworkers.account=root"))
        .hasMessageContaining("system account");
    assumeSudo();
    Path notes = Files.createDirectory(folder.resolve("notes"));
    setMode(notes, "rwx--x--x");
    assertThatThrownBy(() -> start(ONE_ACCOUNT + "\nnotes.folder=notes"))
        .hasMessageContaining("has access to " + notes);
    assertThatThrownBy(() -> start(ONE_ACCOUNT + "\nworkers.switchCommand=env"))
        .hasMessageContaining("does not switch");
  }
}
