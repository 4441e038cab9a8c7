package aloft.server.results.datafile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvHeadingTest {
  /** A slash separates the lines. With -1, the sniffer's own answer stands. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Title,,,/a,b,c,d/1,2,3,4                        | 1
          '"Sales, 2025",,/,,/a,b,c/x,y,z'                | 2
          Report,,/Date:,May,/id,name,sum/1,a,2.5/2,b,3.5 | 2
          Title,,/,a,b/0,1,x/1,2,y                        | 1
          country,2023,2024/DE,1,2/FR,3,4                 | 0
          Ann,1990,2020/Bob,1985,2021/Cy,1970,2000        | -1
          a,b,/x,y,/p,q,note/r,s,note                     | -1
          a,b,/x,1,/y,NA,note/z,3,                        | -1
          name,/Ann,/Bob,x/Cy,y                           | -1
          Ann,,/Bob,x,1/Cy,y,2                            | -1
          ,a/0,x/1,y                                      | -1
          """)
  void theHeaderIsFoundAndNoRowIsTakenForATitle(String lines, int header) {
    assertThat(CsvHeading.of(List.of(lines.split("/")), ",").find(0).orElse(-1)).isEqualTo(header);
  }
}
