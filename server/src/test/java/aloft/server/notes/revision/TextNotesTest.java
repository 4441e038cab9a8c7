package aloft.server.notes.revision;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.Shell;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Text notes on a running server, with the real git and a second clone. */
class TextNotesTest extends WithServer {
  @Override
  protected Map<String, String> conf() {
    return Map.of("aloft.properties", "notes.format=text\nnotes.folder=../notes");
  }

  private Path notes() {
    return folder.resolve("notes");
  }

  private Git here;
  private Git there;

  @BeforeAll
  void addRemote() throws Exception {
    here = new Git(notes());
    Git top = new Git(folder);
    top.run("init", "--bare", "--initial-branch=main", "remote.git");
    here.run("init", "--initial-branch=main");
    here.run("remote", "add", "origin", folder.resolve("remote.git").toString());
    here.write("README.md", "# Notes\n\n```sh\nmake\n```\n");
    here.commitAll("start");
    assertThat(sync("push").path("commits").asInt()).isEqualTo(1);
    top.run("clone", "remote.git", "clone");
    there = new Git(folder.resolve("clone"));
  }

  private JsonNode sync(String direction) {
    return api.call("POST", "/v1/git/" + direction).body();
  }

  /** Asking for git's status saves every note. */
  private Path fileOf(TestNote note) throws IOException {
    api.get("/v1/git");
    try (Stream<Path> files = Files.walk(notes())) {
      return files
          .filter(file -> file.toString().contains("_" + note.id() + "."))
          .findAny()
          .orElseThrow();
    }
  }

  private String textOf(TestNote note) throws IOException {
    return Files.readString(fileOf(note));
  }

  private static void edit(Path file, String from, String to) throws IOException {
    Files.writeString(file, Files.readString(file).replace(from, to));
  }

  private Path inClone(TestNote note) throws IOException {
    return there.folder().resolve(notes().relativize(fileOf(note)));
  }

  private String save(TestNote note, String message) {
    return api.call("POST", revisions(note), Map.of("message", message)).body().asString();
  }

  private static String revisions(TestNote note) {
    return "/v1/notes/" + note.id() + "/revisions";
  }

  private void share(TestNote note) throws Exception {
    save(note, "shared");
    sync("pull");
    sync("push");
    there.run("pull");
  }

  private void convert(TestNote note, String format) {
    api.call("PUT", "/v1/notes/" + note.id() + "/format", Map.of("format", format)).body();
  }

  private List<String> paths() {
    return api.get("/notebook").findValuesAsString("path");
  }

  @Test
  void runsChangeNoByteAndTheirOutputsOutliveARestart() throws Exception {
    TestNote note = api.note("print one", "%md\nHello ${who=you}");
    String before = textOf(note);
    FileTime written = Files.getLastModifiedTime(fileOf(note));

    note.runEach();
    assertThat(note.runWith(1, Map.of("who", "Ann"))).contains("Hello Ann");
    restartServer();

    assertThat(textOf(note)).isEqualTo(before);
    assertThat(Files.getLastModifiedTime(fileOf(note))).isEqualTo(written);
    assertThat(note.as(api).output(0)).contains("one");
    assertThat(note.as(api).output(1)).contains("Hello Ann");
    assertThat(paths()).noneMatch(path -> path.contains("README"));
    assertThat(here.run("diff", "README.md")).isEmpty();
  }

  @Test
  void anEditFromOutsideKeepsTheOutputsAndMarksTheParagraph() throws Exception {
    TestNote note = api.note("print one", "print two");
    Path file = fileOf(note);
    note.runEach();

    edit(file, "print two", "print three");

    eventually().until(() -> note.all("text").contains("print three"));
    assertThat(note.output(1)).contains("two");
    assertThat(api.get(note.stalePath()).findValuesAsString("paragraphId"))
        .contains(note.paragraphId(1));
    assertThat(paths()).noneMatch(path -> path.contains("unsaved edits"));
  }

  @Test
  void aRunGoesOnWhileItsFileIsEdited() throws Exception {
    TestNote note = api.note("wait", "print two");
    CompletableFuture<JsonNode> run = note.startRun(0);
    note.awaitStatuses("RUNNING", "READY");

    edit(fileOf(note), "print two", "print three");

    eventually().until(() -> note.all("text").contains("print three"));
    assertThat(note.all("status")).containsExactly("RUNNING", "READY");
    api.call("DELETE", note.jobPath(0)).body();
    run.join();
    note.awaitStatuses("ABORT", "READY");
  }

  @Test
  void aFileWithoutIdsIsListedRunAndEditedInPlace() throws Exception {
    String text =
        "---\naloft: 1\ninterpreter: script\n---\n# Hi\n```scala\n%script\nprint 1\n```\n";
    Path file = here.write("by_HAND.md", text);
    eventually().until(() -> paths().contains("/by_HAND"));
    TestNote note = api.noteAt("/by_HAND");
    List<String> ids = note.all("id");

    note.run(1);
    note.write(1, "%script\nprint 2");
    save(note, "by hand");
    convert(note, "zpln");
    convert(note, "text");
    restartServer();

    assertThat(here.run("show", "HEAD:by_HAND.md") + "\n")
        .isEqualTo(text.replace("print 1", "print 2"));
    assertThat(file).hasContent(text.replace("print 1", "print 2"));
    assertThat(note.as(api).all("id")).isEqualTo(ids);
    assertThat(note.as(api).output(1)).contains("1");
    assertThat(api.get(revisions(note))).hasSize(1);
  }

  @Test
  void revisionsHaveOutputsAndGitDoesNot() throws Exception {
    TestNote note = api.note("pid");
    String pid = Api.text(note.run(0)).strip();
    String first = save(note, "with outputs");
    api.call("PUT", "/notebook/" + note.id() + "/clear").body();
    String cleared = save(note, "only the outputs differ");

    assertThat(api.call("POST", revisions(note), Map.of("message", "again")).status())
        .isEqualTo(409);
    assertThat(api.get(revisions(note)).findValuesAsString("id")).containsExactly(cleared, first);
    assertThat(here.run("log", "-1", "-p", "--format=%s").lines())
        .contains("with outputs")
        .doesNotContain("+" + pid);
    note.write(0, "print other");
    assertThat(api.get(revisions(note) + "/" + first + "/differences").toString())
        .contains("print other");
    api.call("POST", revisions(note) + "/" + first + "/restore").body();
    assertThat(note.output(0)).contains(pid);

    Path outputs = folder.resolve("data/text-notes").resolve(note.id());
    assertThat(outputs).exists();
    api.call("DELETE", "/notebook/" + note.id()).body();
    assertThat(outputs).doesNotExist();
  }

  @Test
  void aConversionKeepsIdsRightsOutputsAndHistory() throws Exception {
    Api bob = api.addUser("bob");
    TestNote note = api.note("%md\n# Title", "print one");
    note.share("readers", "bob");
    note.runEach();
    List<String> ids = note.all("id");
    save(note, "as text");

    convert(note, "zpln");
    assertThat(textOf(note)).contains("\"paragraphs\"");
    save(note, "as JSON");
    api.call("PUT", "/v1/folders/format", Map.of("folder", "tests", "format", "text")).body();
    restartServer();

    assertThat(fileOf(note).toString()).endsWith(".md");
    TestNote bobs = note.as(new Api(api.server(), bob.token()));
    assertThat(bobs.all("id")).isEqualTo(ids);
    assertThat(bobs.output(1)).contains("one");
    assertThat(api.get(revisions(note)).findValuesAsString("message"))
        .containsExactly("as JSON", "as text");
  }

  @Test
  void aPullMergesEditsOfDifferentLines() throws Exception {
    TestNote note = api.note("print one", "print two");
    note.runEach();
    share(note);
    edit(inClone(note), "print one", "print theirs");
    String theirs = there.commitAll("theirs");
    there.run("push");
    note.write(1, "print ours");
    assertThat(api.get("/v1/git").path("changes").findValuesAsString("id")).contains(note.id());

    assertThat(sync("pull").path("remarks").toString()).contains("committed first");

    assertThat(note.all("text")).containsExactly("print theirs", "print ours");
    assertThat(note.output(0)).contains("one");
    assertThat(api.get(revisions(note) + "/" + theirs).toString()).contains("print theirs");
    sync("push");
    there.run("pull");
    assertThat(inClone(note)).hasSameTextualContentAs(fileOf(note));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "zpln"})
  void aConflictLosesNeitherSide(String format) throws Exception {
    TestNote note = api.note("print one");
    convert(note, format);
    share(note);
    edit(inClone(note), "print one", "print theirs");
    there.write(format + ".txt", "theirs");
    there.commitAll("theirs");
    there.run("push");
    note.write(0, "print ours");
    save(note, "ours");
    here.write(format + ".txt", "ours");
    assertThat(api.call("POST", "/v1/git/push").message()).contains("Pull first");

    assertThat(sync("pull").path("remarks").toString()).contains("Both sides changed");

    assertThat(note.all("text")).containsExactly("print theirs");
    String path = api.get("/notebook/" + note.id()).path("path").asString();
    String copy =
        paths().stream()
            .filter(each -> each.startsWith(path + " (local version"))
            .findAny()
            .orElseThrow();
    assertThat(api.noteAt(copy).all("text")).containsExactly("print ours");
    assertThat(new Shell(notes()).run("cat %1$s.txt %1$s\\ *.txt".formatted(format)))
        .isEqualTo("theirsours");
    assertThat(notes().resolve(".git/MERGE_HEAD")).doesNotExist();
    sync("push");
  }

  @Test
  void aNoteThatTheRemoteDeletedIsKeptIfItWasEditedHere() throws Exception {
    TestNote note = api.note("print one");
    share(note);
    Files.delete(inClone(note));
    there.commitAll("deleted");
    there.run("push");
    note.write(0, "print ours");

    assertThat(sync("pull").path("remarks").toString()).contains("so it is kept");

    assertThat(note.all("text")).containsExactly("print ours");
  }

  private TestNote byHand(String name) throws Exception {
    here.write(
        name + ".md",
        "---\naloft: 1\nowner: ann\ninterpreter: script\n---\n\n```text id=p\nprint "
            + name
            + "\n```\n\nSome prose about it.\n");
    eventually().until(() -> paths().contains("/" + name));
    TestNote note = api.noteAt("/" + name);
    note.run(0);
    return note;
  }

  private void pushFromClone() throws Exception {
    there.commitAll("theirs");
    there.run("push");
  }

  @Test
  void aFileWithoutAnIdKeepsItsHistoryAndMergesWhenItIsRenamedHere() throws Exception {
    TestNote note = byHand("first");
    share(note);
    edit(there.folder().resolve("first.md"), "Some prose", "Their prose");
    pushFromClone();

    api.call("PUT", "/notebook/" + note.id() + "/rename", Map.of("name", "/dir/second")).body();
    sync("pull");

    assertThat(notes().resolve("dir/second.md")).content().contains("Their prose", "owner: ann");
    assertThat(paths()).doesNotContain("/first");
    assertThat(api.get(revisions(note)).findValuesAsString("message")).contains("shared");
  }

  @Test
  void aFileWithoutAnIdIsFollowedThroughTheRemotesRenameAndDeletion() throws Exception {
    TestNote note = byHand("old");
    share(note);
    there.run("mv", "old.md", "new.md");
    edit(there.folder().resolve("new.md"), "owner: ann", "owner: theirs");
    pushFromClone();
    edit(notes().resolve("old.md"), "owner: ann", "owner: ours");
    api.call("GET", "/notebook/" + note.id() + "?reload=true").body();

    sync("pull");

    assertThat(api.noteAt("/new").id()).isEqualTo(note.id());
    assertThat(note.output(0)).contains("old");
    TestNote copy =
        api.noteAt(
            paths().stream()
                .filter(path -> path.startsWith("/old (local"))
                .findAny()
                .orElseThrow());
    assertThat(textOf(copy)).contains("owner: ours");
    assertThat(copy.output(0)).contains("old");

    there.run("rm", "new.md");
    pushFromClone();
    sync("pull");
    there.write("new.md", "---\naloft: 1\n---\nUnrelated");
    pushFromClone();
    sync("pull");
    assertThat(api.noteAt("/new").id()).isNotEqualTo(note.id());
  }

  @Test
  void aStagedRenameAndARebaseHoldNothingUp() throws Exception {
    TestNote note = byHand("staged");
    share(note);
    note.write(0, "print rebased");
    note.run(0);
    save(note, "before the rebase");
    there.write("unrelated.txt", "");
    pushFromClone();
    here.run("pull", "--rebase", "--autostash");
    String rebased = api.get(revisions(note)).path(0).path("id").asString();
    assertThat(api.get(revisions(note) + "/" + rebased).at("/paragraphs/0/outputs").toString())
        .contains("rebased");

    here.run("mv", "unrelated.txt", "moved.txt");
    there.write("another.txt", "1");
    pushFromClone();
    assertThat(sync("pull").path("commits").asInt()).isEqualTo(1);
  }

  @Test
  void theStatusListsOnlyWhatTheCallerMayRead() throws Exception {
    Api eve = api.addUser("eve");
    TestNote own = eve.note("print hers");
    api.note("print private");
    here.write("other.txt", "");

    JsonNode status = eve.get("/v1/git");

    assertThat(status.path("branch").asString()).isEqualTo("main");
    assertThat(status.path("changes").findValuesAsString("file"))
        .singleElement()
        .asString()
        .contains(own.id());
    api.call("POST", "/v1/git/commit", Map.of("files", List.of("other.txt"), "message", "one file"))
        .body();
    assertThat(here.run("show", "--name-only", "--format=")).isEqualTo("other.txt");
  }
}
