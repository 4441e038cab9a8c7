package aloft.server.setting;

import java.util.List;

/** Interpreters that share a worker. The first is the default. */
public record Group(String name, List<Member> interpreters) {
  /** The language tells the editor how to highlight. */
  public record Member(String name, String language) {}
}
