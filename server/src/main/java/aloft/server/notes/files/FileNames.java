package aloft.server.notes.files;

import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the id and the path that a file claims. For {@code <name>_<id>.zpln} its name says both,
 * and the file is not opened. Zeppelin up to 0.8 wrote {@code <id>/note.json}, with the path
 * inside, and a file that was exported or copied by hand may have no id in its name, or another's.
 */
final class FileNames {
  static final String OLD_NAME = "note.json";

  /** Ids become parts of file names, with a dot after them. */
  private static final Pattern ID = Pattern.compile("[\\w-][\\w ,-]{0,49}");

  private static final Pattern SURELY_AN_ID = Pattern.compile("(?=.*[A-Z])[0-9A-Z]{5,50}");
  private static final Pattern GENERATED_ID =
      Pattern.compile("(?=.*[A-Z])(?=.*\\d)[0-9A-Z]{9}|F[0-9a-f]{6,8}");
  private static final Pattern WORDS = Pattern.compile("[A-Za-z][a-z]*([ -][A-Za-z][a-z]*)*");

  /** Where a file's id comes from, from the best claim to the weakest. */
  enum Origin {
    FILE_NAME,
    FOLDER_NAME,
    CONTENT
  }

  /** The spare path is the file's if the id turns out to be another's. */
  record Claim(
      Path location, KnownFile seen, Origin origin, String id, NotePath path, NotePath spare) {
    boolean isUsable() {
      return ID.matcher(id).matches();
    }

    NoteFile as(NoteId given) {
      if (given.value().equals(id)) {
        return new NoteFile(given, path, location);
      }
      // An id that was made up may have only letters, and so read as a word of the name.
      String name = spare.value();
      int end = name.endsWith("_" + given) ? name.lastIndexOf('_') : name.length();
      return new NoteFile(given, new NotePath(name.substring(0, end)), location);
    }
  }

  private FileNames() {}

  static boolean isOld(Path file) {
    return file.endsWith(OLD_NAME);
  }

  /** Returns nothing for a Markdown file that is not a note. */
  static Optional<Claim> claim(Path location, KnownFile seen) {
    String relative = "/" + seen.file();
    if (isOld(location)) {
      return Optional.of(
          claimOfOld(location, seen, relative.substring(0, relative.lastIndexOf('/'))));
    }
    String stem = relative.substring(0, relative.lastIndexOf('.'));
    return NoteFormat.of(location) == NoteFormat.TEXT
        ? NoteLabel.ofText(location).map(label -> claimOfText(location, seen, stem, label.id()))
        : Optional.of(claimOfNew(location, seen, stem));
  }

  static boolean endsLikeAnId(String name) {
    return GENERATED_ID.matcher(name.substring(name.lastIndexOf('_') + 1)).matches();
  }

  /** People name these files themselves, so only an ending that Aloft could have added is an id. */
  private static Claim claimOfText(Path location, KnownFile seen, String stem, String innerId) {
    NotePath fullPath = new NotePath(stem);
    String name = fullPath.name();
    String ending =
        name.endsWith("_" + innerId) ? innerId : name.substring(name.lastIndexOf('_') + 1);
    boolean isId =
        !ending.isEmpty() && (ending.equals(innerId) || GENERATED_ID.matcher(ending).matches());
    if (!isId || name.length() <= ending.length() + 1) {
      return new Claim(location, seen, Origin.CONTENT, innerId, fullPath, fullPath);
    }
    NotePath path = new NotePath(stem.substring(0, stem.length() - ending.length() - 1));
    return new Claim(location, seen, Origin.FILE_NAME, ending, path, fullPath);
  }

  /** Zeppelin's upgrade leaves the old file beside the new one, so that copy goes in the trash. */
  private static Claim claimOfOld(Path location, KnownFile seen, String folder) {
    NoteLabel label = NoteLabel.of(location);
    int start = folder.lastIndexOf('/') + 1;
    String id = folder.isEmpty() ? label.id() : folder.substring(start);
    NotePath path =
        NotePath.tidied(folder.substring(0, start) + (label.name().isBlank() ? id : label.name()));
    boolean usable = ID.matcher(id).matches();
    return new Claim(location, seen, Origin.FOLDER_NAME, id, path, usable ? path.inTrash() : path);
  }

  private static Claim claimOfNew(Path location, KnownFile seen, String stem) {
    NotePath fullPath = new NotePath(stem);
    String name = fullPath.name();
    String ending = name.lastIndexOf('_') > 0 ? name.substring(name.lastIndexOf('_') + 1) : "";
    if (!SURELY_AN_ID.matcher(ending).matches()) {
      NoteLabel label = NoteLabel.of(location);
      boolean partOfName =
          label.name().equals(name) || (WORDS.matcher(ending).matches() && !label.id().isEmpty());
      if (name.indexOf("_" + label.id(), 1) > 0 && name.endsWith("_" + label.id())) {
        ending = label.id();
      } else if (partOfName || !ID.matcher(ending).matches()) {
        return new Claim(location, seen, Origin.CONTENT, label.id(), fullPath, fullPath);
      }
    }
    NotePath path = new NotePath(stem.substring(0, stem.length() - ending.length() - 1));
    return new Claim(location, seen, Origin.FILE_NAME, ending, path, fullPath);
  }
}
