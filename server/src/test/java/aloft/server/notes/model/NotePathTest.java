package aloft.server.notes.model;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.platform.ApiException;
import aloft.server.testing.Jumble;
import aloft.server.testing.TestNotes;
import java.nio.file.Path;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class NotePathTest {
  private static final Path ROOT = Path.of("/notes");

  @Provide
  Arbitrary<String> typed() {
    return Jumble.of("/", "..", ".", "%2e", "%2F", "~", "git", "\u2003", "\r", "name");
  }

  @Property(seed = "1", tries = 3000)
  void aPathIsRefusedOrStaysVisibleInsideTheFolder(@ForAll("typed") String typed) {
    try {
      NotePath path = NotePath.parse(typed);
      Path file =
          TestNotes.folder(ROOT).fileFor(new NoteId("ID"), path, NoteFormat.ZPLN).location();
      assertThat(file.normalize()).isEqualTo(file).startsWithRaw(ROOT);
      assertThat(file.toString()).doesNotContain("/.");
      assertThat(NotePath.parse(path.value())).isEqualTo(path);
    } catch (ApiException refused) {
      assertThat(refused.reason()).isEqualTo(ApiException.Reason.BAD_REQUEST);
    }
  }
}
