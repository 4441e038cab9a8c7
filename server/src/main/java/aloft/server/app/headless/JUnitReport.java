package aloft.server.app.headless;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.RunState;
import aloft.server.platform.Tracebacks;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Writes a run as JUnit's XML report, with a test case for each paragraph that has code. */
public record JUnitReport(Path file) {
  /** Colour codes, and the characters that XML cannot hold. */
  private static final Pattern UNFIT =
      Pattern.compile(
          "\\e\\[[0-9;]*m|[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

  /** The failure is null if the paragraph has finished or has not run. */
  private record TestCase(
      String name, boolean ran, long millis, String output, Output.@Nullable Failure failure) {}

  /** Refuses before the run a file that cannot be written, or that the run needs otherwise. */
  public void check(NoteFiles others) {
    try {
      for (Path other :
          Stream.concat(Stream.of(others.input()), others.output().stream()).toList()) {
        if (other.toAbsolutePath().normalize().equals(file.toAbsolutePath().normalize())
            || (Files.exists(file) && Files.exists(other) && Files.isSameFile(file, other))) {
          throw BAD_REQUEST.because(
              "--junit names " + other + ", which is the note or its output. Choose another file.");
        }
      }
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      // An earlier run's report must not pass for this one's.
      Files.write(file, new byte[0]);
    } catch (IOException failure) {
      throw BAD_REQUEST.because("Cannot write " + file + ": " + failure);
    }
  }

  /** The fault is what has kept the run from finishing, if anything has. */
  public void write(Note executed, Optional<String> fault) throws IOException {
    List<TestCase> cases = new ArrayList<>();
    executed.paragraphs().stream()
        .filter(each -> !each.text().isBlank())
        .forEach(each -> cases.add(caseOf(executed, each)));
    if (fault.isPresent() && cases.stream().allMatch(each -> each.failure == null)) {
      cases.add(new TestCase("The run", true, 0, "", Output.Failure.of(fault.get())));
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
      xml.writeStartDocument("UTF-8", "1.0");
      writeSuite(xml, executed.path().name(), cases);
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException failure) {
      throw new IOException("Cannot write " + file + ": " + failure.getMessage(), failure);
    }
  }

  private static TestCase caseOf(Note note, Paragraph paragraph) {
    String name = note.label(paragraph.id());
    RunState run = paragraph.run();
    if (run == null || !paragraph.display().enabled()) {
      return new TestCase(name, false, 0, "", null);
    }
    List<Output> outputs = paragraph.outputs();
    Output.Failure failure = null;
    if (run.status() != RunState.Status.FINISHED) {
      Output last = outputs.isEmpty() ? null : outputs.get(outputs.size() - 1);
      failure =
          last instanceof Output.Failure told ? told : Output.Failure.of("It did not finish.");
    }
    long millis = requireNonNullElse(run.endedAt(), 0L) - requireNonNullElse(run.startedAt(), 0L);
    String output =
        outputs.stream()
            .filter(each -> !(each instanceof Output.Failure))
            .map(PlainText::of)
            .collect(joining("\n"));
    return new TestCase(name, true, Math.max(millis, 0), output, failure);
  }

  private static void writeSuite(XMLStreamWriter xml, String name, List<TestCase> cases)
      throws XMLStreamException {
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", fit(name));
    xml.writeAttribute("tests", "" + cases.size());
    xml.writeAttribute(
        "failures", "" + cases.stream().filter(each -> each.failure != null).count());
    xml.writeAttribute("errors", "0");
    xml.writeAttribute("skipped", "" + cases.stream().filter(each -> !each.ran).count());
    xml.writeAttribute("time", seconds(cases.stream().mapToLong(TestCase::millis).sum()));
    for (TestCase each : cases) {
      xml.writeCharacters("\n  ");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", fit(name));
      xml.writeAttribute("name", fit(each.name));
      xml.writeAttribute("time", seconds(each.millis));
      if (!each.ran) {
        xml.writeEmptyElement("skipped");
      } else if (each.failure != null) {
        xml.writeStartElement("failure");
        xml.writeAttribute("message", fit(Tracebacks.removedFrom(each.failure.message())));
        xml.writeCharacters(fit(PlainText.of(each.failure)));
        xml.writeEndElement();
      }
      if (!each.output.isEmpty()) {
        xml.writeStartElement("system-out");
        xml.writeCharacters(fit(each.output));
        xml.writeEndElement();
      }
      xml.writeEndElement();
    }
    xml.writeCharacters("\n");
    xml.writeEndElement();
  }

  private static String seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }

  private static String fit(String text) {
    return UNFIT.matcher(text).replaceAll("");
  }
}
