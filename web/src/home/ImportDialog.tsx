import { useState } from "react";
import type { Engine } from "../server/files";
import { Modal } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { counted } from "../ui/format";
import { noteAddress } from "../ui/route";
import { type ChosenFile, pathOf } from "./chosenFiles";
import { answerEngines, closeImport, type ImportState, useImport } from "./importing";

const ENGINES: readonly (readonly [Engine, string])[] = [
  ["spark", "Spark SQL"],
  ["jdbc", "JDBC (DuckDB by default)"],
];

/** Asks what the files leave uncertain, and then reports what could not be carried over. */
export default function ImportDialog() {
  const state = useImport();
  return state.uncertain.length > 0 ? <Question files={state.uncertain} /> : <Report {...state} />;
}

/** Nothing is chosen at first, since a wrong dialect gives wrong results and no error. */
function Question({ files }: { files: readonly ChosenFile[] }) {
  const [answers, setAnswers] = useState<(Engine | undefined)[]>(() => files.map(() => undefined));
  return (
    <Modal title="Which engine runs the SQL?" className="import" onClose={() => answerEngines()}>
      {(close) => (
        <Form
          action="Import"
          onCancel={close}
          onSubmit={async () => answerEngines(answers.filter((each) => each !== undefined))}
        >
          <p>
            {files.length === 1 ? "This notebook does" : "These notebooks do"} not say. The same
            query can give different results in each dialect.
          </p>
          {files.length > 1 && (
            <div className="choices">
              {ENGINES.map(([engine, label]) => (
                <button
                  key={engine}
                  type="button"
                  className="button"
                  onClick={() => setAnswers(files.map(() => engine))}
                >
                  All {label}
                </button>
              ))}
            </div>
          )}
          {files.map((file, index) => (
            <fieldset key={pathOf(file)} className="choices">
              <legend>{pathOf(file)}</legend>
              {ENGINES.map(([engine, label]) => (
                <label key={engine}>
                  <input
                    type="radio"
                    name={`engine${index}`}
                    required
                    checked={answers[index] === engine}
                    onChange={() =>
                      setAnswers(answers.map((old, at) => (at === index ? engine : old)))
                    }
                  />
                  {label}
                </label>
              ))}
            </fieldset>
          ))}
        </Form>
      )}
    </Modal>
  );
}

function Report({ notes, skipped }: ImportState) {
  const warned = notes.filter(({ warnings }) => warnings.length > 0);
  return (
    <Modal
      title={`Imported ${counted(notes.length, "note")}`}
      className="import"
      onClose={closeImport}
    >
      {(close) => (
        <Form action="Close" onSubmit={async () => close()}>
          {warned.length > 0 && <p>Look at these points before you run the notes.</p>}
          {warned.map(({ id, path, warnings }) => (
            <section key={id}>
              <h3>
                <a href={noteAddress(id)}>{path.slice(1)}</a>
              </h3>
              <Sentences all={warnings} />
            </section>
          ))}
          {skipped.length > 0 && (
            <section>
              <h3>Not imported</h3>
              <Sentences all={skipped} />
            </section>
          )}
        </Form>
      )}
    </Modal>
  );
}

function Sentences({ all }: { all: readonly string[] }) {
  return (
    <ul>
      {[...new Set(all)].map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}
