package aloft.server.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import aloft.api.RunFailure.Position;
import aloft.server.common.Refusal;
import aloft.server.launch.Group;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrefixTest {
  private static final List<Group> GROUPS =
      List.of(
          new Group("spark", List.of(new Group.Member("spark", ""), new Group.Member("sql", ""))),
          new Group("md", List.of(new Group.Member("md", ""))));

  @Test
  void theCodesLinesNumberAsTheTexts() {
    Prefix prefix = Prefix.parse("\n\n %spark.sql  select\nx");
    assertThat(prefix.name()).isEqualTo("spark.sql");
    assertThat(prefix.code()).isEqualTo("\n\nselect\nx");
    assertThat(prefix.inText(new Position(3, 1))).isEqualTo(new Position(3, 14));
    assertThat(prefix.inText(new Position(4, 1))).isEqualTo(new Position(4, 1));
  }

  @Test
  void propertiesHaveToTouchTheName() {
    assertThat(Prefix.parse("%sql(limit = 5, \"a,b\"=\"c=)\", bare, e=\\)\\n.) x").properties())
        .isEqualTo(Map.of("limit", "5", "a,b", "c=)", "bare", "bare", "e", ")\n."));
    assertThat(Prefix.parse("%sql (select 1)").code()).isEqualTo("(select 1)");
    assertThat(Prefix.parse("// %sql\n5 % 2").name()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"%sql(a=1", "%sql(a=1=2)", "%sql(=1)", "%sql(a=\"1)", "%sql(a\\"})
  void malformedPropertiesAreRefused(String text) {
    assertThatThrownBy(() -> Prefix.parse(text)).isInstanceOf(Refusal.class);
  }

  @ParameterizedTest
  @CsvSource({
    "'', spark, spark, spark",
    "sql, spark, spark, sql",
    "spark, md, spark, spark",
    "spark.sql, md, spark, sql",
    "md, spark, md, md",
    "'', md, md, md"
  })
  void aPrefixMeansAnInterpreter(String prefix, String noteDefault, String group, String name) {
    assertThat(Target.resolve(prefix, noteDefault, GROUPS)).isEqualTo(new Target(group, name));
  }

  @Test
  void sqlInANoteForAnotherDatabaseDoesNotRunOnSpark() {
    assertThatThrownBy(() -> Target.resolve("sql", "jdbc", GROUPS))
        .hasMessageContaining("%spark.sql");
  }
}
