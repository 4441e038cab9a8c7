package aloft.worker;

import aloft.api.Form;
import aloft.api.Parameter;
import aloft.protocol.WireTypes;
import aloft.protocol.generated.WireAnswer;
import aloft.protocol.generated.WireForm;
import aloft.protocol.generated.WireRun;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The forms that one run asks for, and their answers. */
final class RunForms {
  private final WireRun request;
  private final Consumer<Form> onAsked;
  private final Consumer<String> onPassword;
  private final Set<Form> asked = ConcurrentHashMap.newKeySet();
  private final Set<String> shownUndeclared = ConcurrentHashMap.newKeySet();
  private volatile boolean hasUntrustedText;

  RunForms(WireRun request, Consumer<Form> onAsked, Consumer<String> onPassword) {
    this.request = request;
    this.onAsked = onAsked;
    this.onPassword = onPassword;
  }

  /** Whether the run has read text from someone who may not edit the note. */
  boolean hasUntrustedText() {
    return hasUntrustedText;
  }

  List<String> ask(Form form) {
    return ask(form, form.noteWide() ? request.noteAnswers : request.answers);
  }

  private List<String> ask(Form form, Map<String, WireAnswer> answers) {
    if (asked.add(form)) {
      onAsked.accept(form);
    }
    WireAnswer answer = answers.get(form.name());
    List<String> values = answer == null ? form.defaults() : form.accept(answer.values);
    String objection = form.objectionTo(values).orElse(null);
    if (objection != null) {
      throw new IllegalStateException(objection);
    } else if (answer == null) {
      return values;
    }
    if (form.kind() == Form.Kind.SELECT && !answer.trusted && !form.offers(values.get(0))) {
      throw new IllegalStateException(form.notOffered());
    }
    if (form.kind() == Form.Kind.PASSWORD) {
      values.forEach(onPassword);
    }
    hasUntrustedText |= !answer.trusted && !values.stream().allMatch(form::offers);
    return values;
  }

  /** See {@link RunContext#parameter}. */
  Optional<Parameter> parameter(String name) {
    boolean given = request.isSetGiven() && request.given.contains(name);
    return known()
        .filter(form -> form.name().equals(name))
        .min(Comparator.comparing(Form::noteWide))
        .map(form -> new Parameter(form.kind(), given ? ask(form, request.answers) : ask(form)))
        .or(() -> undeclared(name));
  }

  /** A value that has no form is shown in a text box. If it is a list, it stays one. */
  private Optional<Parameter> undeclared(String name) {
    WireAnswer answer = request.answers.get(name);
    if (answer == null) {
      return Optional.empty();
    }
    if (shownUndeclared.add(name)) {
      onAsked.accept(Parameter.textBox(name));
    }
    hasUntrustedText |= !answer.trusted;
    return Optional.of(new Parameter(Form.Kind.TEXT, answer.values));
  }

  List<String> parameterNames() {
    return Stream.concat(known().map(Form::name), request.answers.keySet().stream())
        .distinct()
        .sorted()
        .toList();
  }

  private Stream<Form> known() {
    List<WireForm> sent = request.isSetForms() ? request.forms : List.of();
    return Stream.concat(asked.stream(), sent.stream().map(WireTypes::decode));
  }
}
