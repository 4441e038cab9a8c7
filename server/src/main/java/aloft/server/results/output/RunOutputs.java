package aloft.server.results.output;

import aloft.api.Markup;
import aloft.protocol.ProtocolConstants;
import aloft.server.notes.markdown.Markdown;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.RunUpdates;
import aloft.server.notes.model.UpdateDisplay;
import aloft.server.platform.HeapGuard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds a run's outputs from its events, and mirrors them. It is used under its run's lock. */
public final class RunOutputs implements Markers.Listener {
  private static final int LARGE = 1_000_000;

  /** Once a run has shown this many characters, its further outputs go to disk at once. */
  private static final int MAX_IN_MEMORY = 2_000_000;

  /** An output that cannot be appended to is sent to viewers whole, so it is sent seldom. */
  private static final Duration REFRESH = Duration.ofMillis(500);

  /** This bounds the frame rate of an animation. */
  private static final Duration AFTER_CLEAR = Duration.ofMillis(40);

  private final RunUpdates updates;
  private final Consumer<Operation> mirror;
  private final UnaryOperator<Output> store;
  private final Supplier<FullTextWriter> newFile;
  private final Supplier<MarkedOutput> newTable;
  private final Consumer<Duration> refreshSoon;
  private final Markers markers = new Markers(this);
  private final List<Output> closed = new ArrayList<>();
  private @Nullable PrintedText openText;
  private @Nullable MarkedOutput openMarked;
  private boolean unmirrored;

  /** Whether viewers still see the outputs from before a clear. */
  private boolean cleared;

  private long characters;
  private boolean full;

  public RunOutputs(
      RunUpdates updates,
      Consumer<Operation> mirror,
      UnaryOperator<Output> store,
      Supplier<FullTextWriter> newFile,
      Supplier<MarkedOutput> newTable,
      Consumer<Duration> refreshSoon) {
    this.updates = updates;
    this.mirror = mirror;
    this.store = store;
    this.newFile = newFile;
    this.newTable = newTable;
    this.refreshSoon = refreshSoon;
  }

  public void print(String text) {
    markers.feed(text);
  }

  /** Text that is no part of a marked output before it, and has no markers of its own. */
  private void printPlain(String text) {
    markers.finish();
    if (openMarked != null) {
      closeOpen();
    }
    append(text);
  }

  public void skip(long lines, long omitted) {
    if (full) {
      return;
    } else if (openMarked == null) {
      openText().skip(lines, omitted);
    } else {
      openMarked.cutShort();
    }
    refreshLater();
  }

  /** What an interpreter's markup is shown as. */
  public static Output of(Markup markup) {
    String content = markup.content();
    return switch (markup.kind()) {
      case TEXT -> new Output.Text(content);
      case HTML -> new Output.Html(content);
      case MARKDOWN -> new Output.Markdown(Markdown.toSafeHtml(content));
      case IMAGE -> new Output.Image(content.replaceAll("\\s", ""));
      case ANGULAR -> new Output.Angular(content);
    };
  }

  public void add(Markup markup) {
    if (markup.kind() == Markup.Kind.TEXT) {
      printPlain(markup.content());
    } else {
      add(of(markup));
    }
  }

  public void add(Output output) {
    close();
    if (!full) {
      addLast(output);
    }
  }

  /** Replaces the outputs that have its display id. Returns it, or a reference to it. */
  public Output update(Output output) {
    Output kept = count(output);
    // It takes another's place, so the run's total is about what it was.
    characters -= output.characters();
    UpdateDisplay.replaceIn(closed, kept).forEach(index -> mirror(updates.changed(index, kept)));
    return kept;
  }

  /** Removes all outputs. Viewers are shown what follows in one step, so that nothing flickers. */
  public void clear() {
    close();
    closed.clear();
    characters = 0;
    full = false;
    cleared = true;
    refreshSoon.accept(AFTER_CLEAR);
  }

  /** Removes the outputs from this index on, which their worker is about to send again. */
  public void dropFrom(int index) {
    if (close().size() > index) {
      closed.subList(index, closed.size()).clear();
      mirrorAll();
    }
  }

  private void mirror(Operation operation) {
    if (!cleared) {
      mirror.accept(operation);
    }
  }

  /** For the run's failure, which is shown whatever came before it. */
  public void addLast(Output output) {
    close();
    List<Output> counted = List.of(count(output));
    mirror(updates.produced(closed.size(), counted));
    keep(counted);
  }

  /** Adds the output to the run's total, and returns it or a reference to it. */
  private Output count(Output output) {
    characters += output.characters();
    boolean staysInMemory =
        characters <= MAX_IN_MEMORY
            || output instanceof Output.Text
            || output instanceof Output.Failure;
    Output kept = staysInMemory ? output : store.apply(output);
    // It could be saved, but never shown again.
    return kept instanceof Output.Stored stored && stored.bytes() > HeapGuard.LARGEST
        ? Output.Failure.of(
            HeapGuard.tooLarge("An output of %d MB".formatted(stored.bytes() / 1_000_000))
                    .getMessage()
                + " Show less, or write it to a file.")
        : kept;
  }

  /**
   * Frees memory by dropping each output of more than a million characters. Nothing more is taken.
   */
  public void dropLarge() {
    drop(output -> output.characters() > LARGE);
  }

  /** Nothing more is taken, except by {@link #addLast}. */
  public void dropAll() {
    drop(output -> true);
  }

  private void drop(Predicate<Output> dropped) {
    full = true;
    markers.finish();
    openMarked = null;
    closed.removeIf(dropped);
    mirrorAll();
  }

  private void keep(List<Output> outputs) {
    closed.addAll(outputs);
    if (!full
        && (closed.size() > ProtocolConstants.MAX_OUTPUTS
            || characters > ProtocolConstants.MAX_OUTPUT_CHARACTERS)) {
      full = true;
      Output notice = Output.Failure.TOO_MANY_OUTPUTS;
      mirror(updates.produced(closed.size(), List.of(notice)));
      closed.add(notice);
    }
  }

  @Override
  public void begin(String marker) {
    // An empty line before a marker is no output, and would shift the charts' settings by one.
    if (openText != null && !openText.cut() && openText.soFar().text().isBlank()) {
      openText = null;
      mirror(updates.produced(closed.size(), List.of()));
    }
    closeOpen();
    openMarked =
        switch (full ? Markers.TEXT : marker) {
          case Markers.TEXT -> null;
          case Markers.TABLE -> newTable.get();
          default -> new MarkedText(marker);
        };
  }

  @Override
  public void append(String text) {
    if (full) {
      return;
    } else if (openMarked != null) {
      openMarked.append(text);
      refreshLater();
      return;
    }
    PrintedText printed = openText();
    printed.append(text);
    if (printed.cut()) {
      refreshLater();
    } else {
      mirror(updates.appended(text));
    }
  }

  private PrintedText openText() {
    if (openText == null) {
      mirror(updates.produced(closed.size(), List.of(new Output.Text(""))));
      openText = new PrintedText(newFile);
    }
    return openText;
  }

  private void refreshLater() {
    unmirrored = true;
    refreshSoon.accept(REFRESH);
  }

  public void refresh() {
    if (cleared) {
      mirrorAll();
    } else if (unmirrored) {
      mirrorOpen(open());
    }
  }

  private void mirrorOpen(List<Output> open) {
    unmirrored = false;
    mirror(updates.produced(closed.size(), open));
  }

  private List<Output> open() {
    if (openMarked != null) {
      return openMarked.soFar();
    }
    return openText == null ? List.of() : List.of(openText.soFar());
  }

  public void mirrorAll() {
    cleared = false;
    mirror(updates.produced(0, closed));
    mirrorOpen(open());
  }

  /** Returns all outputs so far. */
  public List<Output> close() {
    markers.finish();
    closeOpen();
    return List.copyOf(closed);
  }

  private void closeOpen() {
    if (openText != null) {
      openText.close();
    }
    List<Output> open =
        (openMarked == null ? open() : openMarked.finish()).stream().map(this::count).toList();
    if (unmirrored || openMarked != null) {
      mirrorOpen(open);
    }
    keep(open);
    if (openMarked != null) {
      openMarked.shown();
    }
    openText = null;
    openMarked = null;
  }
}
