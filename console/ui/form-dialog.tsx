import { type ReactNode, useRef } from "react";
import { Button } from "./button.js";
import { Dialog, DialogActions } from "./dialog.js";
import { Form, SubmitButton } from "./form.js";

interface FormDialogProps {
  title: string;
  /** What its button says. */
  verb: string;
  shape?: "small" | "wide";
  isDangerous?: boolean;
  /** The dialog stays open, and shows why, if this fails. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({
  title,
  verb,
  shape = "small",
  isDangerous,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  // Closing would not stop the request, and its answer may hold a secret that comes only once.
  const isSubmitting = useRef(false);
  const cancel = (): void => void (isSubmitting.current || onClose());
  async function submit(): Promise<void> {
    isSubmitting.current = true;
    await onSubmit().finally(() => {
      isSubmitting.current = false;
    });
  }

  const actions = (
    <DialogActions>
      <Button onClick={cancel}>Cancel</Button>
      <SubmitButton variant={isDangerous ? "danger" : "primary"}>{verb}</SubmitButton>
    </DialogActions>
  );
  return (
    <Dialog title={title} shape={shape} onClose={cancel}>
      <Form onSubmit={submit} actions={actions}>
        {children}
      </Form>
    </Dialog>
  );
}
