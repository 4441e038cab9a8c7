package aloft.server.run;

import static aloft.server.common.Refusal.Reason.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import aloft.server.launch.Group;
import java.util.List;
import java.util.stream.Stream;

/** The interpreter that a paragraph's prefix means. */
record Target(String group, String interpreter) {

  /** A bare name is an interpreter of the note's default group, or else a group. */
  static Target resolve(String prefix, String defaultGroup, List<Group> groups) {
    List<Target> all = groups.stream().flatMap(Target::allIn).toList();
    String name = prefix.isEmpty() ? defaultGroup : prefix;
    return Stream.of(
            all.stream().filter(target -> target.fullName().equals(defaultGroup + "." + prefix)),
            all.stream().filter(target -> target.fullName().equals(name)),
            all.stream().filter(target -> target.group.equals(name)))
        .flatMap(matches -> matches)
        .findFirst()
        .orElseThrow(
            () ->
                NOT_FOUND.because(
                    "Interpreter %s not found. Start the paragraph with one of: %s."
                        .formatted(name, all.stream().map(Target::prefix).collect(joining(", ")))));
  }

  private static Stream<Target> allIn(Group group) {
    return group.interpreters().stream().map(member -> new Target(group.name(), member.name()));
  }

  private String fullName() {
    return group + "." + interpreter;
  }

  private String prefix() {
    return "%" + (group.equals(interpreter) ? group : fullName());
  }
}
