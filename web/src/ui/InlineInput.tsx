import { type ComponentProps, useState } from "react";

interface Props extends ComponentProps<"input"> {
  readonly value: string;
  readonly onCommit: (value: string) => void;
}

/** Text that is edited where it stands. Enter or leaving it commits, and Escape takes it back. */
export function InlineInput({ value, onCommit, className, ...input }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      {...input}
      className={`inline-input ${className}`}
      spellCheck={false}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onKeyDown={(event) => {
        if (event.key === "Escape") setTyped(null);
        if (event.key === "Enter" && !event.nativeEvent.isComposing) event.currentTarget.blur();
      }}
      onBlur={() => {
        if (typed !== null && typed !== value) onCommit(typed);
        setTyped(null);
      }}
    />
  );
}
