package aloft.server.execution.stale;

import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Trace;
import aloft.server.platform.Digest;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Plans the runs that give one viewer of a report the results of their own values. What depends on
 * what is known from the note's traces, and from the {@link LearnedNames} of earlier runs.
 *
 * <p>Each paragraph has a fingerprint, which is a digest of its code, its values and its providers'
 * fingerprints. A result or a definition serves anyone for whom its fingerprint is the same. So a
 * load runs once for all viewers, and what was made of one viewer's values is made again for the
 * next.
 */
public final class ReportPlanner {
  /**
   * One paragraph to run.
   *
   * @param defines the names that it is expected to leave in its session
   * @param needs the paragraphs that it cannot run without
   * @param sharedWrite what it writes outside its session, if anything
   * @param foreign the names that it or its providers have from other notes that share the session,
   *     and the attached databases that they read
   * @param inNotesSession whether it runs in the note's own session. A report's lacks foreign
   *     names, so a paragraph that needs them runs there if it defines nothing and needs nothing of
   *     the viewer's
   */
  public record Step(
      ParagraphId paragraphId,
      String fingerprint,
      Set<String> defines,
      Set<ParagraphId> needs,
      @Nullable String sharedWrite,
      Set<String> foreign,
      boolean inNotesSession) {}

  /** What the plan has to know about the viewer. */
  public interface Viewpoint {
    /** Whether the paragraph reads a form that the viewer has filled in. */
    boolean readsOwnValue(Paragraph paragraph);

    /** Whatever of the viewer's own the paragraph's results depend on, besides values. */
    String identity(Paragraph paragraph);

    /** Names the report's session that the setting would run the viewer's code in. */
    String reportSession(String setting);

    /** Whether notes share the session of that run, and the viewer's runs of the note go there. */
    boolean sharesSession(Trace.Place place);

    /** Whether the viewer's runs of the note go to the session of that run. */
    boolean reachesSession(Trace.Place place);
  }

  /** A database that a paragraph attaches. */
  private record Attachment(Node node, String database) {}

  private final Note note;
  private final Viewpoint viewer;
  private final List<Node> order;
  private final Map<ParagraphId, Step> steps = new LinkedHashMap<>();
  private final Set<ParagraphId> affected = new HashSet<>();
  private final List<Attachment> attachments = new ArrayList<>();

  /**
   * Works out every paragraph's fingerprint.
   *
   * @param note as the viewer has it, with their values
   */
  public ReportPlanner(Note note, Viewpoint viewer, LearnedNames learned) {
    this.note = note;
    this.viewer = viewer;
    Graph graph = new Graph(note, Digests::isEdited, paragraph -> learned.traceOf(paragraph, note));
    note.paragraphs().stream()
        .filter(paragraph -> paragraph.display().enabled() && viewer.readsOwnValue(paragraph))
        .forEach(paragraph -> affected.add(paragraph.id()));
    for (Node node : graph.nodes) {
      if (node.edited || !node.trace.succeeded()) {
        GuessedUses.link(graph, node, kind -> true);
      } else if (!node.trace.forms().isEmpty()) {
        // A value may name another table than the one that the author's run read.
        GuessedUses.link(graph, node, kind -> kind == NameKind.VIEW || kind == NameKind.MEMORY);
      }
      linkSetUp(graph, node);
      SideEffects.attachedDatabases(node)
          .forEach(name -> attachments.add(new Attachment(node, name)));
    }
    order = graph.inOrder();
    order.forEach(this::add);
    for (Paragraph paragraph : note.paragraphs()) {
      if (paragraph.trace() == null && affected.contains(paragraph.id())) {
        String fingerprint = fingerprint(paragraph, viewer.identity(paragraph));
        String write = SideEffects.sharedWrite(paragraph, Set.of(), true);
        steps.put(
            paragraph.id(),
            new Step(paragraph.id(), fingerprint, Set.of(), Set.of(), write, Set.of(), false));
      }
    }
  }

  /** Whether the paragraph's text writes files, which its note's traces cannot show. */
  public static boolean writesFiles(Paragraph paragraph) {
    return SideEffects.sharedWrite(paragraph, Set.of(), false) != null;
  }

  /** Whether the paragraph reads the note's form. Without a run to tell, its text has to. */
  public static boolean readsNoteForm(Paragraph paragraph, String name) {
    String text = paragraph.text();
    return paragraph.forms().noteFields().contains(name)
        || (paragraph.trace() == null
            && text.contains(name)
            && (text.contains("$${") || text.contains("z.note")));
  }

  /** A paragraph that sets its session up provides that to all that follow it there. */
  private void linkSetUp(Graph graph, Node node) {
    if (node.isEnabled() && SideEffects.setsUp(node)) {
      graph.nodes.stream()
          .filter(later -> later.index > node.index && !node.providers.containsValue(later))
          .filter(later -> later.trace.place().setting().equals(node.trace.place().setting()))
          .forEach(later -> later.providers.put(setUpName(node), node));
    }
  }

  private static String setUpName(Node node) {
    return "setup:" + node.trace.key();
  }

  private void add(Node node) {
    Map<String, String> inputs = new TreeMap<>();
    Set<ParagraphId> needs = new HashSet<>();
    Set<String> foreign = foreignNames(node);
    boolean needsOwn = false;
    for (Map.Entry<String, Node> provided : node.providers.entrySet()) {
      ParagraphId provider = provided.getValue().id();
      needs.add(provider);
      Step before = steps.get(provider);
      if (before != null && NameKind.of(provided.getKey()) != NameKind.IMPORT) {
        inputs.put(provided.getKey(), before.fingerprint);
        foreign.addAll(before.foreign);
        needsOwn |= affected.contains(provider);
      }
    }
    if (needsOwn && node.isEnabled()) {
      affected.add(node.id());
    }
    Set<String> defines = new HashSet<>(node.trace.defined());
    defines.addAll(node.trace.owed());
    String write = SideEffects.sharedWrite(node.paragraph, defines, affected.contains(node.id()));
    boolean onlyReads =
        !node.edited
            && !SideEffects.setsUp(node)
            && defines.stream().allMatch(name -> NameKind.of(name) == NameKind.IMPORT);
    boolean inNotesSession =
        onlyReads && !needsOwn && !foreign.isEmpty() && viewer.reachesSession(node.trace.place());
    defines.add(setUpName(node));
    // The version rises when the author runs a load again, which then has newer data.
    String fingerprint =
        fingerprint(
            node.paragraph, List.of(node.trace.version(), inputs, viewer.identity(node.paragraph)));
    steps.put(
        node.id(),
        new Step(
            node.id(),
            fingerprint,
            defines,
            inNotesSession ? Set.of() : needs,
            write,
            foreign,
            inNotesSession));
  }

  private Set<String> foreignNames(Node node) {
    Set<String> foreign = new TreeSet<>();
    if (viewer.sharesSession(node.trace.place())) {
      node.trace.used().keySet().stream()
          .filter(
              name -> NameKind.of(name).belongsToSession() && NameKind.of(name) != NameKind.IMPORT)
          .filter(name -> !node.providers.containsKey(name))
          .forEach(name -> foreign.add(NameKind.bare(name)));
    }
    // DuckDB lets only one database of a process attach a file.
    attachments.stream()
        .filter(each -> each.node.index <= node.index)
        .filter(each -> each.node.trace.place().setting().equals(node.trace.place().setting()))
        .map(Attachment::database)
        .filter(database -> GuessedUses.mentions(node.paragraph, "memory:" + database))
        .forEach(foreign::add);
    return foreign;
  }

  private String fingerprint(Paragraph paragraph, Object more) {
    Map<String, Answer> noteAnswers = new TreeMap<>(note.forms().answers());
    noteAnswers.keySet().removeIf(name -> !readsNoteForm(paragraph, name));
    return Digest.of(
        Json.MAPPER.writeValueAsString(
            List.of(
                paragraph.text(), new TreeMap<>(paragraph.forms().answers()), noteAnswers, more)));
  }

  /** The paragraphs whose results depend on the viewer's values, each after those that it needs. */
  public List<Step> affected() {
    return steps.values().stream().filter(step -> affected.contains(step.paragraphId)).toList();
  }

  /** The wanted paragraphs, and before them those that define what the sessions lack. */
  public List<Step> withDefinitions(List<Step> wanted, SessionContents contents) {
    Set<ParagraphId> chosen = new HashSet<>(wanted.stream().map(Step::paragraphId).toList());
    for (int size = 0; size < chosen.size(); ) {
      size = chosen.size();
      chosen.addAll(missing(chosen, new HashMap<>(contents.held)));
    }
    return steps.values().stream().filter(step -> chosen.contains(step.paragraphId)).toList();
  }

  /** Simulates the chosen runs, and returns the providers whose names they would not find. */
  private List<ParagraphId> missing(
      Set<ParagraphId> chosen, Map<SessionContents.Slot, String> held) {
    List<ParagraphId> missing = new ArrayList<>();
    for (Node node : order) {
      Step step = stepOf(node);
      if (chosen.contains(node.id()) && step.sharedWrite == null && !step.inNotesSession) {
        node.providers.forEach(
            (name, provider) -> {
              String found = held.get(slot(provider, name));
              boolean serves =
                  NameKind.of(name) == NameKind.IMPORT
                      ? found != null
                      : stepOf(provider).fingerprint.equals(found);
              if (!serves && !SideEffects.isShared(name) && provider.isEnabled()) {
                missing.add(provider.id());
              }
            });
        step.defines.forEach(name -> held.put(slot(node, name), step.fingerprint));
      }
    }
    return missing;
  }

  /**
   * Whether one of the steps would build on a table or a view that earlier runs have left, by
   * adding to it or by creating it only if it is not there. Running other paragraphs again would
   * not take another viewer's rows out, so the sessions have to start afresh.
   */
  public boolean buildsOnHeldTable(List<Step> planned, SessionContents contents) {
    for (Node node : order) {
      for (String name : planned.contains(stepOf(node)) ? stepOf(node).defines : Set.<String>of()) {
        NameKind kind = NameKind.of(name);
        boolean adds = kind == NameKind.MEMORY && node.trace.used().containsKey(name);
        boolean isTable = kind == NameKind.MEMORY || kind == NameKind.VIEW;
        if (contents.held.containsKey(slot(node, name))
            && (adds || (isTable && SideEffects.createsWithoutReplacing(node.paragraph)))) {
          return true;
        }
      }
    }
    return false;
  }

  private Step stepOf(Node node) {
    return Objects.requireNonNull(steps.get(node.id()));
  }

  private SessionContents.Slot slot(Node definer, String name) {
    return new SessionContents.Slot(
        viewer.reportSession(definer.trace.placeOf(name).setting()), name);
  }
}
