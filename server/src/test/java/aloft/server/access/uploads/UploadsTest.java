package aloft.server.access.uploads;

import static aloft.server.testing.Api.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.app.backup.Backup;
import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.TestServer;
import aloft.server.testing.WithServer;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UploadsTest extends WithServer {
  private static final String FILES = "/v1/files/";

  private static Api.Reply put(Api as, String path, String content) {
    return as.call("PUT", FILES + path, content.getBytes(UTF_8));
  }

  private static List<String> names(Api as, String folder) {
    return as.get(FILES + folder).path("files").findValuesAsString("name");
  }

  private Path onDisk(String path) {
    return folder.resolve("data/work/files").resolve(path);
  }

  private HttpResponse<String> send(String method, String path, String body, String... headers)
      throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(api.server().resolve("/api" + FILES + path))
            .header("Authorization", "Bearer " + TestServer.TOKEN)
            .headers(headers)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"application/x-www-form-urlencoded", "multipart/form-data", "text/html", "x"})
  void aBodyIsStoredAsItIsAndNeverServedAsAPage(String type) throws Exception {
    String page = "a=%zz&<script>alert(1)</script>\r\n";
    assertThat(send("PUT", "deep/er/page.html", page, "Content-Type", type).statusCode())
        .isEqualTo(200);

    HttpResponse<String> got = send("GET", "deep/er/page.html", "", "Accept", "text/html");
    assertThat(got.body()).isEqualTo(page);
    assertThat(got.headers().allValues("Content-Type")).containsExactly("application/octet-stream");
    assertThat(got.headers().allValues("Content-Security-Policy"))
        .containsExactly("sandbox; default-src 'none'");
    assertThat(send("GET", "deep/er/page.html", "", "Range", "bytes=2-4").body()).isEqualTo("%zz");
    assertThat(api.output("cat files/deep/er/page.html")).contains("alert(1)");
  }

  @Test
  void namesKeepTheirCharacters() {
    String path = "odd/a%20b+c%3B%20100%25%20%C3%A9%23%3F.txt";
    assertThat(put(api, path, "kept").body().path("name").asString())
        .isEqualTo("a b+c; 100% é#?.txt");
    assertThat(api.download(FILES + path)).isEqualTo("kept");
  }

  @Test
  void aFileIsPrivateUntilItIsSharedAndOnlyItsOwnerChangesIt() throws IOException {
    Api ann = api.addUser("ann");
    Api bob = api.addUser("bob");
    put(ann, "team/open.txt", "open").body();
    put(ann, "team/secret.txt", "secret").body();

    assertThat(names(bob, "")).isEmpty();
    assertThat(bob.call("GET", FILES + "team/open.txt").status()).isEqualTo(404);
    assertThat(bob.call("DELETE", FILES + "team/open.txt").status()).isEqualTo(404);
    assertThat(put(bob, "team/open.txt", "mine").status()).isEqualTo(409);
    assertThat(put(bob, "team.py", "print(1)").status()).isEqualTo(409);

    ann.call("PATCH", FILES + "team/open.txt", Map.of("readers", List.of("bob"))).body();
    ann.call("PATCH", FILES + "team", Map.of("path", "group")).body();
    assertThat(names(bob, "group")).containsExactly("open.txt");
    assertThat(bob.download(FILES + "group/open.txt")).isEqualTo("open");
    assertThat(bob.call("DELETE", FILES + "group/open.txt").status()).isEqualTo(403);
    assertThat(bob.call("PATCH", FILES + "group", Map.of("readers", List.of("*"))).status())
        .isEqualTo(403);

    api.call("DELETE", "/v1/users/ann").body();
    assertThat(names(api.addUser("ann"), "")).isEmpty();
    assertThat(api.download(FILES + "group/secret.txt")).isEqualTo("secret");
    assertThat(Files.readString(folder.resolve("data/logs/audit.jsonl")))
        .contains("file_uploaded", "file_shared", "file_moved", "team/secret.txt");
  }

  @Test
  void whatAParagraphWritesIsItsUsers() {
    Api cat = api.addUser("cat");
    cat.note("").run("touch files/made-by-cat");

    assertThat(names(cat, "")).containsExactly("made-by-cat");
    assertThat(names(api.addUser("dan"), "")).isEmpty();
  }

  @Test
  void noPathOrLinkLeavesTheFolder(@TempDir Path outside) throws Throwable {
    Path secret = Files.writeString(outside.resolve("secret"), "secret");
    put(api, "links/real", "real").body();
    Files.createSymbolicLink(onDisk("links/file"), secret);
    Files.createSymbolicLink(onDisk("links/folder"), outside);
    Files.createSymbolicLink(onDisk("links/broken"), outside.resolve("nothing"));

    for (String path :
        List.of(
            "links/file", "links/folder/secret", "..%2F..%2Ftoken", "%2Fetc", "a%5Cb", "a%00")) {
      assertThat(api.call("GET", FILES + path).status()).as(path).isBetween(400, 404);
      assertThat(put(api, path, "changed").status()).as(path).isBetween(400, 409);
    }
    assertThat(api.call("DELETE", FILES + "links/folder/secret").status()).isEqualTo(404);
    assertThat(api.call("PATCH", FILES + "links/real", Map.of("path", "../real")).status())
        .isEqualTo(400);
    assertThat(names(api, "links")).containsExactly("real");

    Path backup = outside.resolve("backup.zip");
    Path data = folder.resolve("data");
    restartServerKeepingWorkers(
        () -> new Backup(data, data.resolve("notebook"), false, line -> {}).writeTo(backup));
    try (ZipFile zip = new ZipFile(backup.toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName).filter(name -> name.matches(".*/links/.+")))
          .containsExactly("work/files/links/real");
    }

    assertThat(api.call("DELETE", FILES + "links").status()).isEqualTo(409);
    api.call("DELETE", FILES + "links?recursive=true").body();
    assertThat(onDisk("links")).doesNotExist();
    assertThat(secret).hasContent("secret");
  }

  private Socket startUpload(String path, long length) throws IOException {
    URI address = api.server();
    Socket socket = new Socket(address.getHost(), address.getPort());
    String head =
        "PUT /api%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\npart"
            .formatted(FILES + path, address.getAuthority(), TestServer.TOKEN, length);
    socket.getOutputStream().write(head.getBytes(UTF_8));
    return socket;
  }

  @Test
  void anUploadThatBreaksOffOrIsTooLargeChangesNothing() throws IOException {
    put(api, "whole.txt", "whole").body();
    Path staging = folder.resolve("data/work/.uploads");

    Socket broken = startUpload("whole.txt", 1000);
    eventually().untilAsserted(() -> assertThat(staging).isNotEmptyDirectory());
    broken.close();
    eventually().untilAsserted(() -> assertThat(staging).isEmptyDirectory());
    try (Socket huge = startUpload("whole.txt", 11L << 30)) {
      assertThat(new String(huge.getInputStream().readNBytes(12), UTF_8)).endsWith("413");
    }

    assertThat(api.download(FILES + "whole.txt")).isEqualTo("whole");
  }

  @Test
  void anEditOrADropReplacesNothingUnseen() throws Exception {
    String read =
        send("PUT", "edited.txt", "one", "If-None-Match", "*")
            .headers()
            .firstValue("ETag")
            .orElseThrow();
    put(api, "edited.txt", "two").body();

    assertThat(send("PUT", "edited.txt", "late", "If-Match", read).statusCode()).isEqualTo(412);
    assertThat(send("PUT", "edited.txt", "late", "If-None-Match", "*").statusCode()).isEqualTo(412);
    assertThat(put(api, "edited.txt?keepBoth=true", "two").body().path("path").asString())
        .isEqualTo("edited.txt");
    assertThat(put(api, "edited.txt?keepBoth=true", "three").body().path("path").asString())
        .isEqualTo("edited-2.txt");
    assertThat(api.download(FILES + "edited.txt")).isEqualTo("two");
  }

  @Test
  void pathsInTheServersOwnWorkingDirectoryStillWork() {
    assertThat(api.output("cat pom.xml")).contains("aloft-server");
  }

  @Test
  void aMissingFileIsExplained() {
    TestNote note = api.note("");
    assertThat(note.run("fail No such file: 'files/absent.csv'")).contains("Files panel");
    put(api, "present.csv", "a").body();
    assertThat(note.run("fail Path does not exist: hdfs://name:8020/user/a/files/present.csv."))
        .contains("hdfs dfs -put -f files/present.csv");
  }
}
