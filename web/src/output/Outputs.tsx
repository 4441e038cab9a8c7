import "./output.css";
import { ErrorBoundary, type FallbackProps } from "react-error-boundary";
import type { Failure, Output, Paragraph, View } from "../generated/messages";
import { messageOf } from "../ui/words";
import { HtmlOutput } from "./HtmlOutput";
import { MarkdownOutput } from "./MarkdownOutput";
import { RowsOutput } from "./RowsOutput";
import { AnsiText, TextOutput } from "./TextOutput";

interface Props {
  readonly paragraph: Paragraph;
  /** Until a paragraph is near the screen, its costly outputs only hold their place. */
  readonly near: boolean;
  readonly onView: (outputIndex: number, view: View) => void;
  readonly onEditSource: () => void;
}

export function Outputs({ paragraph, near, onView, onEditSource }: Props) {
  function draw(output: Output, index: number) {
    switch (output.kind) {
      case "Text":
        return <TextOutput text={output.text} growing={paragraph.run?.status === "RUNNING"} />;
      case "Rows":
        return (
          <RowsOutput
            table={output.table}
            saved={paragraph.views[index]}
            near={near}
            onView={(view) => onView(index, view)}
          />
        );
      case "Markdown":
        return <MarkdownOutput html={output.html} near={near} onDoubleClick={onEditSource} />;
      case "Html":
        return near && <HtmlOutput key={output.html} html={output.html} />;
      case "Image":
        return <img alt="Output of the paragraph" src={`data:image/png;base64,${output.base64}`} />;
      case "Failure":
        return <FailureOutput failure={output} />;
      case "Foreign":
        return (
          <details className="foreign">
            <summary>Aloft cannot draw this {output.type} output. Show its source</summary>
            <pre>{output.data}</pre>
          </details>
        );
    }
  }
  return paragraph.outputs.map((output, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: an output is known by its place.
    <div key={index} className="output">
      <ErrorBoundary FallbackComponent={Undrawable} resetKeys={[output, paragraph.views[index]]}>
        {draw(output, index)}
      </ErrorBoundary>
    </div>
  ));
}

function FailureOutput({ failure }: { failure: Omit<Failure, "kind"> }) {
  const { message, detail, position } = failure;
  return (
    <div className="failure">
      {position && (
        <small>
          Line {position.line}, column {position.column}
        </small>
      )}
      <pre>
        <AnsiText text={message} />
      </pre>
      {detail && (
        <details>
          <summary>Details</summary>
          <pre>
            <AnsiText text={detail} />
          </pre>
        </details>
      )}
    </div>
  );
}

function Undrawable({ error }: FallbackProps) {
  const message = "This output could not be drawn.";
  return <FailureOutput failure={{ message, detail: messageOf(error), position: null }} />;
}
