package aloft.server.execution.worker;

import aloft.server.access.uploads.StoredFile;
import aloft.server.access.uploads.UploadPath;
import aloft.server.access.uploads.Uploads;
import aloft.server.notes.model.Output;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says how to get a file to where the code runs, if a failure is about one in {@code files/}. */
record MissingFileAdvice(Uploads uploads, String user) {
  private static final int MAX_SEARCHED_CHARACTERS = 10_000;

  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)No ?such ?file|does not exist|FILE_NOT_EXIST|No files found|FileNotFound");

  /** A relative path, or the address that Hadoop has made of one. */
  private static final Pattern PATH =
      Pattern.compile(
          "(?:\\b(?<scheme>[a-z][a-z0-9]{1,10}):/\\S{0,500}?/|(?<![\\w/.-]))files/(?<rest>.+)");

  private static final String CLUSTER =
      """
      Spark's executors and Hadoop's file system do not have %1$s, which is only where the \
      driver runs. Copy it to storage that the cluster can read. For HDFS, run \
      `hdfs dfs -mkdir -p files && hdfs dfs -put -f %1$s files/` in %%sh. Or read a small file on \
      the driver, as with spark.createDataFrame(pandas.read_csv("%1$s")).""";

  Optional<Output.Failure> addedTo(Output.Failure failure) {
    String message = failure.message();
    String start = message.substring(0, Math.min(message.length(), MAX_SEARCHED_CHARACTERS));
    Matcher path = PATH.matcher(start);
    if (!MISSING.matcher(start).find() || !path.find()) {
      return Optional.empty();
    }
    String rest = path.group("rest").replace("%20", " ");
    Optional<UploadPath> uploaded =
        uploads.readableBy(user).stream()
            .map(StoredFile::path)
            .filter(each -> rest.startsWith(each.value()))
            .filter(each -> !rest.substring(each.value().length()).matches("\\.?[\\w-].*"))
            .findFirst();
    String scheme = path.group("scheme");
    String advice;
    if (uploaded.isEmpty() && scheme != null && !scheme.equals("file")) {
      return Optional.empty();
    } else if (uploaded.isEmpty()) {
      advice = "You have no such file. Upload it in the Files panel, or ask its owner to share it.";
    } else if (scheme != null) {
      advice = CLUSTER.formatted(uploaded.get());
    } else {
      advice =
          ("%1$s has been uploaded, but is not in this code's working directory. Write %1$s in the"
                  + " paragraph, so that it is copied to a worker that runs elsewhere. Do not change"
                  + " the working directory, and read it on the driver and not in a cluster's task.")
              .formatted(uploaded.get());
    }
    return Optional.of(
        new Output.Failure(
            message + "\n\n" + advice, failure.detail(), failure.position(), failure.setUp()));
  }
}
