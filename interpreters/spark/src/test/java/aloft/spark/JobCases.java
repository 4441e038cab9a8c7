package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import aloft.api.Job;
import aloft.api.Job.Stage;
import aloft.api.Job.State;
import aloft.repl.kit.RecordedRun;
import aloft.spark.ui.UiLock;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a run shows of its jobs, as it is when the run ends. */
interface JobCases extends OnSpark {
  @Test
  default void aJobShowsItsStagesAndALaterOneLeavesOutThoseItSkips() throws Exception {

    List<Job> jobs =
        scala()
            .record(
                """
                val summed = sc.range(0, 9, 1, 3).keyBy(_ % 2).reduceByKey(_ + _, 2)
                summed.count
                sc.setJobDescription("Once more"); summed.count; sc.setJobDescription(null)
                """)
            .jobs();
    assertThat(jobs).extracting(Job::title).containsExactly("count at line 2", "Once more");
    assertThat(jobs).allMatch(job -> job.state() == State.SUCCEEDED);
    assertThat(jobs).allMatch(job -> job.link().equals("/jobs/job/?id=" + job.id()));
    assertThat(jobs.get(0).stages())
        .containsExactly(
            new Stage("keyBy at line 1", 3, 0, 0, 3), new Stage("count at line 2", 2, 0, 0, 2));
    assertThat(jobs.get(1).stages()).hasSize(1);
  }

  @Test
  default void theUiOpensOnlyToThisJvm() throws Exception {
    String jobs = scala().valueOf("sc.uiWebUrl.get") + "/jobs/";
    HttpURLConnection stranger =
        (HttpURLConnection) URI.create(jobs).toURL().openConnection(Proxy.NO_PROXY);

    assertThat(stranger.getResponseCode()).isEqualTo(403);
    assertThat(UiLock.request(jobs).getResponseCode()).isEqualTo(200);
  }

  @Test
  default void aFailedJobEndsAsFailed() {
    RecordedRun run = new RecordedRun();
    assertThatException()
        .isThrownBy(() -> scala().record("sc.range(0, 1, 1, 1).map(1 / _).sum", run));
    assertThat(run.jobs()).singleElement().returns(State.FAILED, Job::state);
    assertThat(run.jobs().get(0).stages().get(0).failed()).isPositive();
  }

  @Test
  default void theJobsOfThreadsAndOfAQuerysStagesAreTheRuns() throws Exception {
    String code = "val aside = new Thread(() => sc.range(0, 1).count); aside.start(); aside.join()";
    assertThat(scala().record(code).jobs()).singleElement().returns(State.SUCCEEDED, Job::state);
    assertThat(sql().record("select id % 2, count(*) from range(9) group by 1").jobs())
        .hasSizeGreaterThan(1)
        .allMatch(job -> job.state() == State.SUCCEEDED && job.title().equals("query"));
  }

  @Test
  default void aJobNamesItsUserAndIsInTheParagraphsPool() throws Exception {
    scala()
        .run(
            """
            def mark(name: String) = org.apache.spark.TaskContext.get.getLocalProperty("spark." + name)
            spark.udf.register("mark", mark _)
            """);
    String query = "select mark('scheduler.pool'), mark('job.description') from range(1)";
    RecordedRun pooled = sql().record(query, new RecordedRun(Map.of("pool", "night")));
    assertThat(pooled.tables().get(0).rows())
        .containsExactly(List.of("night", "Started by tester"));
    String code = "print(sc.range(0, 1).map(_ => mark(\"scheduler.pool\")).first)";
    assertThat(scala().record(code, new RecordedRun(Map.of("pool", "day"))).printed())
        .isEqualTo("day");
    assertThat(scala().run(code)).isEqualTo("session");
  }
}
