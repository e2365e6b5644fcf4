import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import "./choices.css";

export interface Option<Value extends string> {
  value: Value;
  label: string;
  hint?: ReactNode;
}

interface ChoiceProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: ReactNode;
  hint?: ReactNode;
  onChange(isChecked: boolean): void;
}

/** A checkbox, or with `type` a radio button. */
export function Choice({ label, hint, onChange, ...input }: ChoiceProps): ReactNode {
  const id = useId();
  return (
    <label className="choice">
      <input
        type="checkbox"
        aria-labelledby={`${id}-label`}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onChange(event.target.checked)}
        {...input}
      />
      <span id={`${id}-label`}>{label}</span>
      {hint && (
        <span id={`${id}-hint`} className="field-hint">
          {hint}
        </span>
      )}
    </label>
  );
}

interface OneOfProps<Value extends string> {
  options: readonly Option<Value>[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export function Radios<Value extends string>({
  options,
  value,
  onChange,
  look = "list",
}: OneOfProps<Value> & { look?: "list" | "cards" | "segments" }): ReactNode {
  const name = useId();
  return (
    <div className={`radios ${look}`}>
      {options.map((option) => (
        <Choice
          key={option.value}
          {...option}
          type="radio"
          name={name}
          checked={option.value === value}
          onChange={() => onChange(option.value)}
        />
      ))}
    </div>
  );
}

/** A few short options, side by side. */
export function Segments<Value extends string>({
  label,
  ...radios
}: OneOfProps<Value> & { label: string }): ReactNode {
  return (
    <fieldset aria-label={label}>
      <Radios look="segments" {...radios} />
    </fieldset>
  );
}

export function Select<Value extends string>({
  label,
  options,
  value,
  onChange,
}: OneOfProps<Value> & { label: string }): ReactNode {
  return (
    <span className="select">
      <select
        className="input"
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}
