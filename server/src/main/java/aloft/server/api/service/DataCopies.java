package aloft.server.api.service;

import aloft.server.access.uploads.StagedFile;
import aloft.server.access.uploads.StoredFile;
import aloft.server.access.uploads.UploadPath;
import aloft.server.access.uploads.Uploads;
import aloft.server.platform.ApiException;
import aloft.server.results.datafile.DataFiles;
import aloft.server.results.datafile.WorkbookSheet;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Optional;

/**
 * The copy that a paragraph reads in place of a workbook, or of a file in an awkward encoding. It
 * has its original's modification time, which tells it from a file that someone has edited.
 */
public record DataCopies(Uploads uploads, String user) {
  private static boolean isWorkbook(UploadPath path) {
    return path.extension().equals("xlsx");
  }

  private static String suffixFor(UploadPath path) {
    return isWorkbook(path) ? ".csv" : ".utf8." + path.extension();
  }

  /** The copy goes beside the original, unless that is in someone else's folder. */
  UploadPath make(UploadPath original) throws IOException {
    String name = uploads.rights.mayChange(user, original) ? original.value() : original.name();
    return save(original, UploadPath.parse(name + suffixFor(original)), Uploads.IfExists.RENAME);
  }

  /** The one beside the file, if it is unedited and the user may change it. */
  public Optional<UploadPath> of(UploadPath original) {
    UploadPath copy = new UploadPath(original.value() + suffixFor(original));
    return uploads
        .find(user, copy)
        .filter(file -> !file.folder() && uploads.rights.mayChange(user, copy))
        .map(StoredFile::modified)
        .filter(
            time ->
                uploads.find(user, original).map(StoredFile::modified).equals(Optional.of(time)))
        .map(time -> copy);
  }

  /** If the new original cannot be converted, the copy goes, so that no note shows old rows. */
  public void renew(UploadPath original, UploadPath copy) throws IOException {
    try {
      save(original, copy, Uploads.IfExists.REPLACE);
    } catch (ApiException | IOException unfit) {
      uploads.delete(user, copy, false);
    }
  }

  private UploadPath save(UploadPath path, UploadPath target, Uploads.IfExists ifExists)
      throws IOException {
    try (Uploads.OpenFile open = uploads.open(user, path);
        StagedFile original = uploads.stage();
        StagedFile copy = uploads.stage()) {
      original.receive(Channels.newInputStream(open.channel()), open.file().size());
      if (isWorkbook(path)) {
        WorkbookSheet.saveAsCsv(original.file, copy.file);
      } else {
        DataFiles.saveAsUtf8(original.file, copy.file);
      }
      Files.setLastModifiedTime(copy.file, FileTime.fromMillis(open.file().modified()));
      return uploads.install(user, target, copy, ifExists, Optional.empty()).path();
    }
  }
}
