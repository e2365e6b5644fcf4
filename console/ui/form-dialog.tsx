import type { ReactNode } from "react";
import { Button } from "./button.js";
import { Dialog, DialogActions } from "./dialog.js";
import { Form, SubmitButton } from "./form.js";

interface FormDialogProps {
  title: string;
  /** What its button says. */
  verb: string;
  isDangerous?: boolean;
  /** The dialog stays open, and shows why, if this fails. */
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({
  title,
  verb,
  isDangerous,
  onSubmit,
  onClose,
  children,
}: FormDialogProps): ReactNode {
  const actions = (
    <DialogActions>
      <Button onClick={onClose}>Cancel</Button>
      <SubmitButton variant={isDangerous ? "danger" : "primary"}>{verb}</SubmitButton>
    </DialogActions>
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={onSubmit} actions={actions}>
        {children}
      </Form>
    </Dialog>
  );
}
