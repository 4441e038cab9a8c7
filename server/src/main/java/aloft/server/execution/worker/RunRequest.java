package aloft.server.execution.worker;

import aloft.api.Form;
import aloft.api.RunContext;
import aloft.api.Template;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.RunId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a worker is asked to run.
 *
 * @param forms those that the code can read by their names alone
 * @param given the names of the answers that came with the call
 * @param wholeTables whether the paragraph shows a chart or saves its result, which need every row
 * @param secrets the passwords in the code
 * @param calledByCode whether code in a worker asked for the run, and may be waiting for it
 */
public record RunRequest(
    RunId id,
    CodeOrigin origin,
    Template code,
    Map<String, Answer> answers,
    Map<String, Answer> noteAnswers,
    List<Form> forms,
    Set<String> given,
    boolean wholeTables,
    List<String> secrets,
    boolean calledByCode) {

  /**
   * Adds what conf paragraphs have set for the session, as {@link RunContext#SESSION_PROPERTY}
   * describes.
   */
  RunRequest with(Map<String, String> sessionProperties) {
    Map<String, String> properties = new HashMap<>();
    sessionProperties.forEach(
        (name, value) -> properties.put(RunContext.SESSION_PROPERTY + name, value));
    return withProperties(properties);
  }

  RunRequest withProperties(Map<String, String> added) {
    Map<String, String> properties = new HashMap<>(origin.properties());
    properties.putAll(added);
    CodeOrigin extended =
        new CodeOrigin(
            origin.principal(),
            origin.setting(),
            origin.interpreter(),
            origin.paragraph(),
            properties,
            origin.credential());
    return new RunRequest(
        id, extended, code, answers, noteAnswers, forms, given, wholeTables, secrets, calledByCode);
  }

  /** Any answer may be to a password form that only the code will declare. */
  boolean mayHoldSecrets() {
    return !secrets.isEmpty()
        || origin.credential() != null
        || !answers.isEmpty()
        || !noteAnswers.isEmpty();
  }
}
