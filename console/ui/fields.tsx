import { Field } from "@base-ui/react/field";
import { type ComponentProps, type ReactElement, type ReactNode, useId } from "react";
import { useFieldError } from "./form.js";

interface Labelling {
  label: string;
  /** The member of the request that it fills, by which a refusal finds it. */
  name?: string;
  hint?: ReactNode;
}

export interface TextFieldProps
  extends Labelling,
    Pick<ComponentProps<"input">, "type" | "placeholder" | "inputMode" | "readOnly" | "onPaste"> {
  value: string;
  onChange(value: string): void;
  isOptional?: boolean;
  isLabelHidden?: boolean;
  /** Another control than an `input`, such as a `textarea`. */
  render?: ReactElement;
}

export function TextField({
  label,
  name,
  hint,
  isOptional,
  isLabelHidden,
  onChange,
  ...control
}: TextFieldProps): ReactNode {
  const error = useFieldError(name);
  return (
    <Field.Root className="field" invalid={error !== undefined}>
      <Field.Label className={isLabelHidden ? "visually-hidden" : "field-label"}>
        {label} {isOptional && <span className="muted">Optional</span>}
      </Field.Label>
      <Field.Control
        className="input"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        onValueChange={onChange}
        {...control}
      />
      {error && (
        <Field.Error className="field-error" match role="alert">
          {error}
        </Field.Error>
      )}
      {hint && <Field.Description className="field-hint">{hint}</Field.Description>}
    </Field.Root>
  );
}

export function FieldGroup({
  label,
  name,
  hint,
  children,
}: Labelling & { children: ReactNode }): ReactNode {
  const error = useFieldError(name);
  const id = useId();
  return (
    <fieldset className="field" aria-describedby={`${id}-error ${id}-hint`}>
      <legend className="field-label">{label}</legend>
      {children}
      {error && (
        <p id={`${id}-error`} className="field-error" role="alert">
          {error}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="field-hint">
          {hint}
        </p>
      )}
    </fieldset>
  );
}
