package aloft.scalding;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.api.Interpreter;
import aloft.api.Job;
import aloft.repl.kit.RecordedRun;
import aloft.repl.kit.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HdfsModeTest extends ShellCases {
  @Override
  String arguments() {
    return HDFS + " -D given='a b' -Daloft.mapreduce.join.memory.bytes=1k";
  }

  @Test
  void reportsEachJobAndSaysThatItRanHere() throws Exception {
    RecordedRun run = note.record("kv.sumByKey.values.distinct.toList");

    assertThat(run.jobs())
        .extracting(Job::state)
        .containsExactly(Job.State.SUCCEEDED, Job.State.SUCCEEDED);
    assertThat(run.jobs().get(1).title()).endsWith("step 2 of 2, in this worker and not on YARN");
    assertThat(run.jobs().get(1).stages())
        .extracting(Job.Stage::name)
        .containsExactly("Map 100%", "Reduce 100%");
  }

  /** An array's own hash differs for each copy, as an enum's does for each task's JVM. */
  @Test
  void sendsAKeyToOneReducerWhateverItHolds() throws Exception {
    expect(
        """
        case class Held(day: java.time.DayOfWeek, codes: List[Array[Int]])
        TypedPipe.from(1 to 200).map(n => ((Some(Held(java.time.DayOfWeek.MONDAY, List(Array(n % 2)))), "x"), 1))
          .group(Ordering.by((key: (Some[Held], String)) => key._1.get.codes.head(0)))
          .withReducers(5).mapValueStream(all => Iterator(all.size)).values.toList
        """,
        "List(100, 100)");
  }

  @Test
  void spreadsKeysOfAnUnknownOrderOverTheReducersFromSeveralMaps() throws Exception {
    expect(
        """
        val cases = List("key", "KEY", "Key").map(name => TypedPipe.from((1 to 2000).map(n => (name + n, 1))))
        val sizes = cases.reduce(_ ++ _).group(Ordering.fromLessThan[String](_.compareToIgnoreCase(_) < 0))
          .withReducers(4).mapValueStream(all => Iterator(all.size)).values
        val byReducer = execute(Execution.withId { id =>
          sizes.map((RuntimeStats.getFlowProcessForUniqueId(id).getCurrentSliceNum, _)).toIterableExecution
        }).groupBy(_._1).values.toList
        (byReducer.flatten.map(_._2).distinct, byReducer.map(_.size > 250))
        """,
        "(List(3),List(true, true, true, true))");
  }

  @Test
  void givesOptionsToTasks() throws Exception {
    expect(
        """
        execute(Execution.withId { id =>
          lines.map(_ => RuntimeStats.getFlowProcessForUniqueId(id).getStringProperty("given")).toIterableExecution
        }).head
        """,
        "a b");
  }

  @Test
  void takesTheNumberOfReducersFromPipeConfigurationOrEstimator() throws Exception {
    assertThat(reducersOf("kv.group.withReducers(3).sum.toTypedPipe.toList")).isEqualTo(3);
    String sum = ")\ntry kv.sumByKey.toTypedPipe.toList finally customConfig = Config.empty";
    assertThat(reducersOf("customConfig = customConfig.setNumReducers(2" + sum)).isEqualTo(2);
    assertThat(reducersOf("customConfig += (\"mapreduce.job.reduces\" -> \"5\"" + sum))
        .isEqualTo(5);
    assertThat(
            reducersOf(
                """
                customConfig += ("scalding.reducer.estimator.bytes.per.reducer" -> "4")
                customConfig = customConfig.addReducerEstimator(classOf[reducer_estimation.InputSizeReducerEstimator]"""
                    + sum))
        .isEqualTo(4);
  }

  private int reducersOf(String code) throws Exception {
    return note.record(code).jobs().get(0).stages().get(1).total();
  }

  @Test
  void spillsALargeSideOfAJoinAndReadsItForEachRow() throws Exception {
    expect(
        """
        val large = TypedPipe.from(1 to 5000).map(n => ("a", n.toLong))
        val products = kv.join(large.group).values.map { case (v, n) => v * n }.sum
        val (total, counters) = execute(products.getExecution.getCounters)
        (total, counters(("Keys spilled", "Joins")))
        """,
        "(50010000,1)");
  }

  @Test
  void writesASequenceFileThatLocalModeReads() throws Exception {
    expect(
        """
        val saved = kv.save(source.TypedSequenceFile[(String, Int)](s"$dir/sequence"))
        useLocalMode()
        try saved.values.sum.get finally useHdfsMode()
        """,
        "10");
  }

  @Test
  void givesEachTaskItsOwnValues() throws Exception {
    expect("var calls = 0; kv.map { row => calls += 1; row }.toList; calls", "0");
  }

  @Test
  void initializesOnTheDriverOnlyWhatNeedsTheShell() throws Exception {
    expect(
        """
        var initialized = List.empty[String]
        lazy val plain = { initialized ::= "plain"; args.int("absent", 1) }
        object Totals { initialized ::= "totals"; val all = execute(kv.values.sum.getExecution) }
        (kv.values.map(_ * plain + Totals.all).toList.sorted, initialized)
        """,
        "(List(11, 12, 13, 14),List(totals))");
  }

  @Test
  void refusesWhatCannotWorkInATask() {
    assertThat(note.failureOf("kv.map(row => lines.toList.size).toList"))
        .hasMessageContaining("A job cannot start inside a task");
    assertThat(note.failureOf("kv.map(row => z.get(\"x\")).toList"))
        .hasMessageStartingWith("z works only on the driver");
    assertThat(note.failureOf("val worker = new Thread\nkv.map(row => worker.getName).toList"))
        .hasMessageStartingWith("worker is not serializable");
  }

  @Test
  void namesTheCauseOfAFileThatCannotBeRead() {
    assertThat(
            note.failureOf(
                "TypedPipe.from(source.TypedSequenceFile[Int](s\"$dir/lines\")).sum.get"))
        .hasMessageContaining("not a SequenceFile");
  }

  @Test
  void leavesNoFilesButSnapshotsAndNoneOnceClosed() throws Exception {
    Interpreter other = group.open("scalding", "other");
    Session session = new Session(other);
    session.run(
        "val numbers = TypedPipe.from(1 to 9).map(n => (n % 2, n)).sumByKey.values.distinct");
    List<Path> before = scratchFiles();

    session.run("numbers.toList; numbers.toIterator.size; z.show(numbers, 1)");
    assertThat(scratchFiles()).isSubsetOf(before);
    session.run("numbers.snapshot");
    assertThat(before).doesNotContainSequence(scratchFiles());
    other.close();
    assertThat(scratchFiles()).isSubsetOf(before);
  }

  private List<Path> scratchFiles() throws IOException {
    try (Stream<Path> files = Files.walk(dir)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
