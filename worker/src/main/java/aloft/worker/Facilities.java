package aloft.worker;

import aloft.api.InterpreterGroup;
import aloft.protocol.Replies;
import aloft.protocol.generated.ServerService;
import aloft.protocol.generated.WireValue;
import java.util.List;

/** What all of a worker's runs draw on. */
record Facilities(
    InterpreterGroup group,
    Reports reports,
    Questions questions,
    PoolValues pool,
    Watchers watchers,
    Hooks hooks,
    Results results,
    Libraries libraries,
    Secrets secrets) {
  static Facilities of(InterpreterGroup group) {
    Reports reports = new Reports();
    Questions questions = new Questions(reports);
    return new Facilities(
        group,
        reports,
        questions,
        new PoolValues(),
        new Watchers(),
        new Hooks(),
        new Results(),
        new Libraries(group, questions),
        new Secrets());
  }

  List<String> askForTexts(Replies.Question<ServerService.Iface> question) {
    return questions.ask(question).getItems().stream().map(WireValue::getText).toList();
  }
}
