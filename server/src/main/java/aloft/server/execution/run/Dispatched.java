package aloft.server.execution.run;

import aloft.server.execution.worker.RunListener;
import aloft.server.execution.worker.RunRequest;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import java.util.List;

/** Code that the {@link Dispatcher} starts: a paragraph's own, or one that it includes. */
interface Dispatched extends RunListener {
  RunSpec spec();

  /** The paragraph that the worker is told the code comes from. */
  Paragraph paragraph(Note note);

  /** The secrets that the code may meet without asking for them. */
  List<String> secrets();

  void describe(Run.Parsed text);

  /** Gives the code to the pool, unless its run has been cancelled. */
  void submit(RunRequest request);
}
