import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useLayoutEffect, useRef, useState } from "react";
import { belongsTo, messageOf, messageOfField } from "../api/errors.js";
import { Button, type ButtonProps } from "./button.js";
import { Callout } from "./callout.js";
import "./form.css";

const FormState = createContext({ error: null as Error | null, isPending: false });

/** The last refusal's message, if it is about this member of the request or a part of it. */
export function useFieldError(name: string | undefined): string | undefined {
  const { error } = use(FormState);
  return error && name && belongsTo(error, name) ? messageOfField(error) : undefined;
}

interface FormProps {
  onSubmit(): Promise<unknown>;
  actions: ReactNode;
  children: ReactNode;
}

/** Shows a refusal beside the field that caused it, or else above its buttons. */
export function Form({ onSubmit, actions, children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const { mutate, error, isPending } = useMutation({ mutationFn: onSubmit });
  const [besideField, setBesideField] = useState<Error>();

  useLayoutEffect(() => {
    if (!error) return;
    const field = form.current?.querySelector(".field-error")?.parentElement;
    if (field) setBesideField(error);
    field?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    if (field) field.scrollIntoView({ block: "center" });
    else form.current?.scrollIntoView({ block: "end" });
  }, [error]);

  return (
    <FormState value={{ error, isPending }}>
      <form
        ref={form}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!isPending) mutate();
        }}
      >
        {children}
        {error && besideField !== error && (
          <Callout tone="bad" role="alert">
            {messageOf(error)}
          </Callout>
        )}
        {actions}
      </form>
    </FormState>
  );
}

export function SubmitButton(props: ButtonProps): ReactNode {
  return <Button type="submit" variant="primary" busy={use(FormState).isPending} {...props} />;
}
