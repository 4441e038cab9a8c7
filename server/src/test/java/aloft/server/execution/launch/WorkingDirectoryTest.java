package aloft.server.execution.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.ReleasedFolder;
import aloft.server.testing.Shell;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that was started in a user's project folder, with the real shell interpreter. */
@Tag("product")
class WorkingDirectoryTest {
  private static final String ALOFT = Path.of("../bin/aloft").toAbsolutePath().toString();

  @TempDir Path folder;
  private Path project;

  @BeforeEach
  void makeProject() throws IOException {
    project = Files.createDirectory(folder.resolve("project"));
    Files.writeString(project.resolve("a.csv"), "old\n");
    Files.writeString(project.resolve("b.csv"), "");
    Files.writeString(folder.resolve("above.txt"), "above\n");
  }

  @AfterEach
  void stop() {
    aloft("stop");
  }

  private String aloft(String arguments) {
    return new Shell(project)
        .run(
            "ALOFT_TOKEN=t ALOFT_WORKERS_SPARES=false '%s' %s --data ../data 2>&1"
                .formatted(ALOFT, arguments));
  }

  private Api start(String arguments) {
    String printed = aloft("start --port 0 " + arguments);
    return new Api(URI.create(printed.replaceFirst("(?s).*?(http://[^/]+/).*", "$1")), "t");
  }

  private static void upload(Api api, String name, String content) {
    api.call("PUT", "/v1/files/" + name, content.getBytes(UTF_8)).body();
  }

  @Test
  void anUpgradedFoldersRelativePathsKeepTheirMeaning() throws IOException {
    ReleasedFolder.unpackInto(folder);
    Api api = start("--notes .");
    TestNote note = api.noteFor("sh", "");

    assertThat(note.run("ls *.csv; cat ../above.txt; rm a.csv; echo new >a.csv; echo 1 >c.csv"))
        .isEqualTo("a.csv\nb.csv\nabove\n");
    assertThat(project.resolve("a.csv")).hasContent("new");
    assertThat(project.resolve("c.csv")).exists();
    assertThat(project.resolve("files")).doesNotExist();

    upload(api, "private.zpln", "{\"paragraphs\": []}");
    assertThat(note.run("cat files/private.zpln")).contains("paragraphs");
    api.call("GET", "/notebook-repositories/reload");
    assertThat(api.get("/notebook").toString()).doesNotContain("private");

    Files.delete(project.resolve("files"));
    Files.writeString(Files.createDirectory(project.resolve("files")).resolve("own.txt"), "own");
    assertThat(note.run("cat files/own.txt")).isEqualTo("own");
    assertThat(note.run("cat files/private.zpln")).contains("workers.workingDirectory=data");
  }

  @Test
  void aNewFolderLinksTheServersFilesAndSaysWhenALinkIsReplaced() throws IOException {
    Api api = start("");
    TestNote note = api.noteFor("sh", "");

    assertThat(note.run("ls *.csv")).isEqualTo("a.csv\nb.csv\n");
    Files.delete(project.resolve("b.csv"));
    assertThat(note.run("ls *.csv")).isEqualTo("a.csv\n");
    assertThat(note.run("sed -i s/old/new/ a.csv")).contains("only the link to a.csv");

    upload(api, "word.txt", "uploaded");
    String paragraph = "{\"paragraphs\": [{\"text\": \"%%sh %s\"}]}";
    Files.writeString(folder.resolve("a.zpln"), paragraph.formatted("echo /mnt/files/x >out.txt"));
    aloft("run ../a.zpln");
    assertThat(project.resolve("out.txt")).exists();
    Files.writeString(folder.resolve("a.zpln"), paragraph.formatted("cat files/word.txt"));
    assertThat(aloft("run ../a.zpln")).contains("uploaded", "relative paths start in");
  }
}
