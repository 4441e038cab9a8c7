package aloft.server.execution.paragraph;

import aloft.api.Form;
import aloft.api.Notebook.Credential;
import aloft.api.Template;
import aloft.protocol.ProtocolConstants;
import aloft.server.notes.format.FormsJson;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Binding;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the values that belong in one paragraph's code. Its interpreter writes them in. */
public final class TemplateBuilder {
  private static final Pattern CREDENTIAL =
      Pattern.compile("\\{([^{}\\n]{1,200}?)\\.(user|password)}");

  public final List<Template.Piece> pieces = new ArrayList<>();
  public final List<Form> forms = new ArrayList<>();
  public final List<String> secrets = new ArrayList<>();

  /** The names of the queries that have given forms their options. */
  public final List<String> queries = new ArrayList<>();

  /** Why the code cannot run with these values. Its forms are still shown, to be corrected. */
  public final List<String> objections = new ArrayList<>();

  private final Note note;
  private final ParagraphId paragraphId;
  private final Answers answers;
  private final boolean shown;
  private final Map<String, Credential> credentials;

  /**
   * The credentials are those that the paragraph may name. If its code is its output, a secret is
   * masked at once.
   */
  public TemplateBuilder(
      Note note,
      ParagraphId paragraphId,
      Answers answers,
      Map<String, Credential> credentials,
      boolean shown) {
    this.shown = shown;
    this.note = note;
    this.paragraphId = paragraphId;
    this.answers = answers;
    this.credentials = credentials;
  }

  public void addWithForms(String code, boolean markdown) {
    for (FormSyntax.Part part : FormSyntax.parse(code, markdown)) {
      if (part instanceof FormSyntax.LiteralPart text) {
        add(text.text());
      } else if (part instanceof FormSyntax.Escaped escaped) {
        pieces.add(new Template.Value("", escaped.text(), true));
      } else if (part instanceof FormSyntax.FormPart field && !addAsInDatabricks(field, markdown)) {
        add(field);
      }
    }
  }

  /**
   * In a note from Databricks, a bare {@code ${name}} is text in Markdown. In code it reads the
   * widget of its name, which a run or an included note may have made.
   */
  private boolean addAsInDatabricks(FormSyntax.FormPart field, boolean markdown) {
    if (!field.isTextWithoutDefault() || field.form().noteWide() || !Ipynb.isFromDatabricks(note)) {
      return false;
    } else if (markdown) {
      add(field.written());
      return true;
    }
    Form widget = note.forms().field(field.form().name()).orElse(null);
    if (widget == null || widget.kind() == Form.Kind.PASSWORD || field.hidden()) {
      return false;
    }
    forms.add(widget);
    Answer answer = answers.to(widget).orElse(null);
    // Code may have computed the default from a runner's text.
    addValues(
        field,
        answer == null ? widget.defaults() : widget.accept(answer.values()),
        answer == null || !answer.trusted());
    return true;
  }

  private void add(FormSyntax.FormPart field) {
    Optional<Template.Value> bound = bound(field);
    if (bound.isPresent()) {
      pieces.add(bound.get());
      return;
    }
    Form form = field.optionsFrom().isEmpty() ? field.form() : withQueriedOptions(field);
    if (form == null) {
      return;
    } else if (!field.hidden()) {
      forms.add(form);
    }
    Answer answer = answers.to(form).orElse(null);
    List<String> values = answer == null ? form.defaults() : form.accept(answer.values());
    Optional<String> objection = form.objectionTo(values);
    if (objection.isPresent()) {
      objections.add(objection.get());
    } else if (form.kind() == Form.Kind.DATE_RANGE) {
      String range =
          field.separator() == null
              ? "'" + values.get(0).replace(",", "' and '") + "'"
              : values.get(0).replace(",", field.separator());
      pieces.add(new Template.Code(range));
    } else {
      addValues(field, values, answer != null && !answer.trusted());
    }
  }

  private @Nullable Form withQueriedOptions(FormSyntax.FormPart field) {
    String query = field.optionsFrom();
    queries.add(query);
    Form form = QueryOptions.fill(field.form(), query, note).orElse(null);
    if (form == null) {
      objections.add(
          "The options of '%s' come from a paragraph with (saveAs=%s), but none shows a whole table. Run that paragraph first."
              .formatted(field.form().name(), query));
    }
    return form;
  }

  /** What a query offers is data, so it is no more trusted as code than a runner's text is. */
  private void addValues(FormSyntax.FormPart field, List<String> values, boolean byRunner) {
    Form written = field.form();
    for (int index = 0; index < values.size(); index++) {
      String value = values.get(index);
      boolean trusted =
          written.defaults().contains(value)
              || written.kind() == Form.Kind.DATE
              || (field.optionsFrom().isEmpty() && (!byRunner || written.offers(value)));
      pieces.add(new Template.Code(index == 0 ? "" : Objects.toString(field.separator(), ",")));
      String text = written.kind() == Form.Kind.PASSWORD ? secret(value) : value;
      String blankForm = value.isEmpty() && field.isTextWithoutDefault() ? field.written() : "";
      pieces.add(new Template.Value(written.name(), text, trusted, blankForm));
    }
  }

  private String secret(String text) {
    secrets.add(text);
    return shown && !text.isEmpty() ? ProtocolConstants.MASK : text;
  }

  /** Any runner can bind any name, so theirs stands in only for what they could have answered. */
  private Optional<Template.Value> bound(FormSyntax.FormPart field) {
    Form form = field.form();
    Binding binding = note.binding(paragraphId.value(), form.name()).orElse(null);
    if (binding == null
        || form.noteWide()
        || form.kind() == Form.Kind.DATE_RANGE
        || answers.given().contains(form.name())) {
      return Optional.empty();
    }
    String text = FormsJson.text(Json.MAPPER.readTree(binding.json()));
    boolean answerable =
        !field.hidden()
            && (form.options().isEmpty() || form.offers(text))
            && form.objectionTo(List.of(text)).isEmpty();
    return binding.trusted() || answerable
        ? Optional.of(new Template.Value(form.name(), text, binding.trusted() || form.offers(text)))
        : Optional.empty();
  }

  public void add(String code) {
    int done = 0;
    for (Matcher found = CREDENTIAL.matcher(code); !credentials.isEmpty() && found.find(); ) {
      Credential credential = credentials.get(found.group(1));
      if (credential != null) {
        boolean secret = found.group(2).equals("password");
        pieces.add(new Template.Code(code.substring(done, found.start())));
        pieces.add(
            new Template.Value(
                found.group(),
                secret ? secret(credential.password()) : credential.user(),
                answers.byWriter()));
        done = found.end();
      }
    }
    pieces.add(new Template.Code(code.substring(done)));
  }
}
