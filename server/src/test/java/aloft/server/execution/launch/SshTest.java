package aloft.server.execution.launch;

import static aloft.server.testing.Api.awaitExit;
import static aloft.server.testing.Api.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.TcpRelay;
import aloft.server.testing.WithServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SshTest extends WithServer {
  private Sshd sshd;

  @BeforeAll
  void startSshd() throws Exception {
    sshd = Sshd.start(folder.resolve("ssh"));
  }

  @AfterAll
  void stopSshd() {
    sshd.close();
  }

  private String settingOn(Map<String, ?> properties, String... hosts) {
    Map<String, Object> ssh =
        Map.of(
            "hosts",
            hosts,
            "sshConfig",
            sshd.clientConfig().toString(),
            "dataFolder",
            folder + "/it's remote");
    return api.addSetting(Map.of("perNote", "isolated", "ssh", ssh), properties);
  }

  @Test
  void workersSpreadOverTheHostsAndAvoidOneThatIsDown() {
    String setting = settingOn(Map.of(), "down", "one", "two");
    assertThat(api.noteFor(setting, "").run("pid")).contains("did not start", "on down");

    List<ProcessHandle> workers =
        Stream.generate(() -> api.noteFor(setting, "").worker()).limit(3).toList();

    assertThat(sshd.process().descendants()).containsAll(workers);
    assertThat(api.workersOf(setting))
        .extracting(worker -> worker.path("host").asString())
        .containsExactly("one", "two", "one");
    api.call("DELETE", "/interpreter/setting/" + setting).body();
    workers.forEach(each -> awaitExit(each));
  }

  @Test
  void uploadedFilesAreCopiedAsFarAsTheUserMayReadThem() {
    Api ann = api.addUser("ann");
    byte[] large = "x".repeat(5 << 20).getBytes(UTF_8);
    ann.call("PUT", "/v1/files/hers/large.txt", large).body();
    ann.call("PUT", "/v1/files/hers/a.txt", "first".getBytes(UTF_8)).body();
    api.call("PUT", "/v1/files/private.txt", "secret".getBytes(UTF_8)).body();
    TestNote note = ann.noteFor(settingOn(Map.of(), "one"), "");

    assertThat(note.run("cat files/hers/a.txt")).isEqualTo("first");
    Path copies = folder.resolve("it's remote/ssh-work/shared/files");
    assertThat(copies.resolve("hers/large.txt")).hasBinaryContent(large);
    assertThat(note.run("cat files/private.txt")).doesNotContain("secret").contains("share it");

    ann.call("PUT", "/v1/files/hers/a.txt", "other".getBytes(UTF_8)).body();
    assertThat(note.run("cat files/hers/a.txt")).isEqualTo("other");
    ann.call("DELETE", "/v1/files/hers?recursive=true").body();
    note.run("touch files/own.txt");
    assertThat(copies.toFile().list()).containsExactly("own.txt");

    ann.call("PUT", "/v1/files/own.txt", "uploaded".getBytes(UTF_8)).body();
    assertThat(note.run("cat files/own.txt")).contains("own.txt.local-").endsWith("uploaded");
  }

  @Test
  void variablesAndJarsArriveIntactAndOffTheCommandLine() throws Exception {
    String awkward = "it's \"$HOME\" `id`\n; a|b \\n";
    String setting = settingOn(Map.of("AWKWARD", awkward), "three");
    Path jar = folder.resolve("my library.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    api.call(
            "PUT",
            "/interpreter/setting/" + setting,
            Map.of("dependencies", List.of(Map.of("groupArtifactVersion", jar.toString()))))
        .body();

    assertThat(api.noteFor(setting, "").run("variable AWKWARD")).isEqualTo(awkward);

    assertThat(
            ProcessHandle.current().descendants().map(each -> each.info().commandLine().orElse("")))
        .noneMatch(line -> line.contains("a|b"));
    try (Stream<Path> remote = Files.walk(folder.resolve("it's remote"))) {
      assertThat(remote.filter(Files::isRegularFile))
          .singleElement()
          .satisfies(copy -> assertThat(copy).hasSameBinaryContentAs(jar));
    }
  }

  @Test
  void aRunOutlastsABrokenTunnelAndARestart() throws Throwable {
    TestNote note = api.noteFor(settingOn(Map.of(), "four"), "", "print one\nwait\nprint two");
    note.run("set kept");
    api.call("POST", note.jobPath(1)).body();
    eventually().until(() -> note.output(1).equals("one\n"));

    List<ProcessHandle> tunnels =
        ProcessHandle.current()
            .children()
            .filter(each -> each.info().commandLine().orElse("").matches(".* -W .* four"))
            .toList();
    assertThat(tunnels).singleElement().matches(ProcessHandle::destroyForcibly);
    assertThat(note.run("%side release")).isEmpty();
    note.awaitStatuses("FINISHED", "FINISHED");
    assertThat(note.output(1)).isEqualTo("one\ntwo\n");

    restartServerKeepingWorkers(() -> {});
    assertThat(note.as(api).run("get")).isEqualTo("kept");
  }

  @Test
  void aRunOutlastsANetworkOutageButNotItsWorker() throws Exception {
    try (TcpRelay network = new TcpRelay(sshd.port())) {
      Path config = sshd.clientConfig();
      Files.writeString(
          config, "Host far\n  Port %d\n%s".formatted(network.port(), Files.readString(config)));
      TestNote note = api.noteFor(settingOn(Map.of(), "far"), "", "print one\nwait\nprint two");
      ProcessHandle worker = note.worker();
      api.call("POST", note.jobPath(1)).body();
      eventually().until(() -> note.output(1).equals("one\n"));

      network.fail(5);
      network.mend();

      note.run("%side release");
      note.awaitStatuses("FINISHED", "FINISHED");
      assertThat(note.output(1)).isEqualTo("one\ntwo\n");
      assertThat(note.worker()).isEqualTo(worker);
      note.write(1, "print again\nhang");
      api.call("POST", note.jobPath(1)).body();
      eventually().until(() -> note.output(1).equals("again\n"));
      worker.destroyForcibly();
      note.awaitStatuses("FINISHED", "ERROR");
    }
  }

  @Test
  void aRemoteWorkerThatHasToBeKilledTakesItsChildren() {
    TestNote note = api.noteFor(settingOn(Map.of(), "five"), "", "print begun\nignore");
    ProcessHandle worker = note.worker();
    ProcessHandle child = ProcessHandle.of(Long.parseLong(note.run("child"))).orElseThrow();
    api.call("POST", note.jobPath(1)).body();
    eventually().until(() -> !note.output(1).isEmpty());

    api.call("DELETE", note.jobPath(1)).body();

    awaitExit(worker);
    awaitExit(child);
  }
}
