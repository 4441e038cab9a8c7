import { type ComponentProps, useId } from "react";

interface Props extends ComponentProps<"input"> {
  readonly label: string;
  readonly hint?: string;
}

export function Field({ label, hint, ...input }: Props) {
  const hintId = useId();
  return (
    <div className="field">
      <label>
        {label}
        <input autoComplete="off" spellCheck={false} aria-describedby={hint && hintId} {...input} />
      </label>
      {hint && (
        <small id={hintId} className="muted">
          {hint}
        </small>
      )}
    </div>
  );
}

export function NewPasswordField({ label }: { label: string }) {
  return (
    <Field
      label={label}
      hint="At least 8 characters."
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={8}
      required
    />
  );
}
