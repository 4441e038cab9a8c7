package aloft.server.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DoctorTest extends OnCluster {
  @Test
  void itPassesASoundSettingAndSaysHowToMendAnother(Hadoop hadoop) throws IOException {
    String python = Path.of("../.tools/python-bare/bin/python").toAbsolutePath().toString();
    setting(
        Map.of("isUserImpersonate", true),
        Map.of(
            "SPARK_HOME",
            home("3.5"),
            "HADOOP_CONF_DIR",
            hadoop.configuration(),
            "PYSPARK_PYTHON",
            python,
            "spark.master",
            "yarn-cluster"));
    Product.Result sound = aloft.run("doctor");
    assertThat(sound.output().replaceAll(" +", " "))
        .contains(
            "is this server's",
            "ok Spark 3.5.5 in",
            "ok Scala 2.12",
            "ok Master yarn, in cluster mode",
            "ok HDFS localhost:",
            "ok YARN localhost:",
            "may impersonate",
            "set spark.yarn.appMasterEnv.JAVA_HOME to a JDK 17",
            "ok Callback workers call 127.0.0.1",
            "ok Python 3.9");
    assertThat(sound.status()).as(sound.output()).isZero();

    setting(
        Map.of(),
        Map.of(
            "spark.master",
            "yarn",
            "PYSPARK_PYTHON",
            python,
            "kerberos.principal",
            "etl",
            "kerberos.keytab",
            folder + "/lost.keytab"));
    Product.Result unsound = aloft.run("doctor");
    assertThat(unsound.output())
        .contains("set HADOOP_CONF_DIR", "lost.keytab. Correct", "pip install 'pyspark==4.1.*'");
    assertThat(unsound.status()).isEqualTo(1);
    assertThat(
            new Product(folder.resolve("unused"))
                .run("doctor", "--port", "" + api.server().getPort())
                .output())
        .contains("cannot be had");
    assertThat(folder.resolve("unused")).doesNotExist();

    setting(Map.of(), Map.of("spark.master", "mesos://127.0.0.1:5050"));
    assertThat(aloft.run("doctor").output()).contains("does not take the master 'mesos://");
  }
}
