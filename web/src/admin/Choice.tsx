interface Props<Value extends string> {
  readonly label: string;
  readonly names: Record<Value, string>;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

/** One of a few values, all of them in view. */
export function Choice<Value extends string>({ label, names, value, onChange }: Props<Value>) {
  return (
    <fieldset className="segments choice" aria-label={label}>
      {(Object.keys(names) as Value[]).map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === value}
          onClick={() => onChange(each)}
        >
          {names[each]}
        </button>
      ))}
    </fieldset>
  );
}
