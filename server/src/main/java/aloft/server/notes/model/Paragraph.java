package aloft.server.notes.model;

import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The part of a note that runs.
 *
 * @param text has only LF line ends, as the editor does, so that both count the same offsets
 * @param textVersion rises by one with each edit of the text, from 0 when the note is loaded
 * @param views how each table is shown, by its index among the outputs; they outlast a run
 * @param waiting runs that were asked for and have not started
 * @param run the latest run to start, which the outputs belong to
 */
public record Paragraph(
    ParagraphId id,
    String text,
    int textVersion,
    Display display,
    Map<Integer, View> views,
    Forms forms,
    List<QueuedRun> waiting,
    @Nullable RunState run,
    List<Output> outputs,
    @JsonIgnore @Nullable Trace trace,
    @JsonIgnore StoredJson stored) {

  /**
   * The paragraph's entry in its file, and the outputs that were read from it. Whatever has not
   * changed is written back as it was, known to Aloft or not.
   */
  public record StoredJson(ObjectNode entry, List<Output> outputs) {}

  private static final int MAX_TEXT_LENGTH = 5_000_000;

  public Paragraph {
    text = withLineFeeds(text);
  }

  public static String withLineFeeds(String text) {
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  public static Paragraph of(ParagraphId id, String text, Display display) {
    StoredJson nothingStored = new StoredJson(JsonNodeFactory.instance.objectNode(), List.of());
    return new Paragraph(
        id,
        checked(text),
        0,
        display,
        Map.of(),
        Forms.NONE,
        List.of(),
        null,
        List.of(),
        null,
        nothingStored);
  }

  private static String checked(String text) {
    if (text.length() > MAX_TEXT_LENGTH) {
      throw CONTENT_TOO_LARGE.because(
          "A paragraph holds at most 5 million characters. Keep data in a file and read it.");
    }
    return text;
  }

  public boolean running() {
    return run != null && run.status() == RunState.Status.RUNNING;
  }

  public boolean busy() {
    return running() || !waiting.isEmpty();
  }

  /** Without any trace of a run. */
  public Paragraph unrun() {
    return withOutputs(List.of()).withRuns(List.of(), null).withTrace(null);
  }

  /** For a copy that is written out. */
  public Paragraph showing(List<Output> shown, Map<Integer, View> how) {
    return withOutputs(shown).withViews(how);
  }

  public Paragraph withoutWhatIsHidden() {
    return withText(display.codeHidden() ? "" : text)
        .withOutputs(display.outputHidden() ? List.of() : outputs);
  }

  /** As a report shows it, which is without its code. */
  public Paragraph asInReport() {
    Display noCode =
        new Display(
            display.title(),
            display.titleShown(),
            true,
            display.outputHidden(),
            display.width(),
            display.enabled(),
            display.fontSize());
    return withDisplay(noCode).withoutWhatIsHidden();
  }

  Paragraph withText(String next) {
    return new Paragraph(
        id,
        checked(next),
        textVersion + 1,
        display,
        views,
        forms,
        waiting,
        run,
        outputs,
        trace,
        stored);
  }

  Paragraph withTextVersion(int next) {
    return new Paragraph(
        id, text, next, display, views, forms, waiting, run, outputs, trace, stored);
  }

  /** Another paragraph, which has itself defined nothing. */
  Paragraph withId(ParagraphId next) {
    return new Paragraph(
        next, text, textVersion, display, views, forms, waiting, run, outputs, null, stored);
  }

  Paragraph withDisplay(Display next) {
    return new Paragraph(
        id, text, textVersion, next, views, forms, waiting, run, outputs, trace, stored);
  }

  Paragraph withViews(Map<Integer, View> next) {
    return new Paragraph(
        id, text, textVersion, display, next, forms, waiting, run, outputs, trace, stored);
  }

  Paragraph withRuns(List<QueuedRun> nextWaiting, @Nullable RunState nextRun) {
    return new Paragraph(
        id, text, textVersion, display, views, forms, nextWaiting, nextRun, outputs, trace, stored);
  }

  Paragraph withOutputs(List<Output> next) {
    return new Paragraph(
        id, text, textVersion, display, views, forms, waiting, run, next, trace, stored);
  }

  Paragraph withTrace(@Nullable Trace next) {
    return new Paragraph(
        id, text, textVersion, display, views, forms, waiting, run, outputs, next, stored);
  }

  Paragraph withForms(Forms next) {
    return new Paragraph(
        id, text, textVersion, display, views, next, waiting, run, outputs, trace, stored);
  }

  Paragraph withEntry(ObjectNode entry) {
    StoredJson next = new StoredJson(entry, stored.outputs);
    return new Paragraph(
        id, text, textVersion, display, views, forms, waiting, run, outputs, trace, next);
  }
}
