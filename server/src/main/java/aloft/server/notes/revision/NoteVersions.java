package aloft.server.notes.revision;

import aloft.server.notes.files.FormerFile;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.notebook.NoteOwner;
import aloft.server.notes.notebook.Notebook;
import aloft.server.notes.revision.RevisionLog.FileVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the versions in git that are one note's, under every name that its file has had. */
record NoteVersions(Notebook notebook, RevisionLog log, WorkTree tree) {
  /** Newest first. */
  List<FileVersion> of(NoteOwner owner, RevisionOutputs outputs) throws IOException {
    Path location = owner.location();
    NoteId id = owner.summary().id();
    Map<Checkpoint, FileVersion> versions = new LinkedHashMap<>();
    for (FileVersion version : log.like(location, tree)) {
      Path file = version.file();
      Optional<NoteId> resident = residentOwning(version);
      // Zeppelin's upgrade leaves the old file beside the new, and it is this note's past.
      boolean copy = !FileId.isOld(file) && resident.isPresent();
      if (resident.equals(Optional.of(id))
          || (FileId.carries(location, id) && FileId.carries(file, id) && !copy)) {
        versions.merge(
            version.checkpoint(), version, (one, other) -> FileId.isOld(one.file()) ? other : one);
      }
    }
    List<FileVersion> all = new ArrayList<>(versions.values());
    List<FormerFile> formerFiles = new ArrayList<>(notebook.locations().formerFiles(Set.of(id)));
    formerFiles.sort(Comparator.comparing(FormerFile::leftAt).reversed());
    for (FormerFile former : formerFiles) {
      for (FileVersion version : at(former)) {
        if (versions.putIfAbsent(version.checkpoint(), version) == null) {
          all.add(version);
        }
      }
    }
    if (all.size() > 1 && !formerFiles.isEmpty()) {
      all.sort(Comparator.comparing((FileVersion each) -> each.checkpoint().time()).reversed());
    }
    return withUncommitted(all, outputs);
  }

  /** Later versions at that place are another note's. */
  private List<FileVersion> at(FormerFile former) throws IOException {
    Path file = notebook.root().resolve(former.file());
    return !FileId.isNote(file)
        ? List.of()
        : log.like(file, tree).stream()
            .filter(each -> each.file().equals(file) && each.checkpoint().time() <= former.leftAt())
            .toList();
  }

  /** Puts each revision that has only new outputs after the commit whose Markdown it has. */
  private static List<FileVersion> withUncommitted(
      List<FileVersion> versions, RevisionOutputs outputs) throws IOException {
    for (RevisionOutputs.Uncommitted revision : outputs.uncommitted()) {
      Checkpoint checkpoint = revision.checkpoint();
      versions.stream()
          .filter(each -> each.blob().name().equals(revision.blob()))
          .filter(each -> each.checkpoint().time() <= checkpoint.time())
          .findFirst()
          .ifPresent(
              base ->
                  versions.add(
                      versions.indexOf(base),
                      new FileVersion(checkpoint, base.file(), base.blob(), true)));
    }
    return versions;
  }

  /**
   * Returns the note that is now where this version was. A copy that lies where its original used
   * to be is left out, for the versions that Aloft saved of the original there.
   */
  private Optional<NoteId> residentOwning(FileVersion version) throws IOException {
    Path file = version.file();
    Optional<NoteId> resident = notebook.find(file).map(owner -> owner.summary().id());
    if (version.byAloft() && resident.filter(id -> !FileId.carries(file, id)).isPresent()) {
      for (NoteId named : FileId.candidates(file)) {
        if (notebook.find(named).isPresent()
            && named.equals(FileId.inside(file, version.blob(), tree))) {
          return Optional.empty();
        }
      }
    }
    return resident;
  }
}
