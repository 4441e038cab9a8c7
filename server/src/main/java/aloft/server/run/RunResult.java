package aloft.server.run;

import aloft.server.note.Output;
import aloft.server.note.RunState;
import java.util.List;

/** What one run came to, whatever has happened to its paragraph since. */
public record RunResult(RunState.Status status, List<Output> outputs) {}
