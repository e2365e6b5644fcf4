import { type ReactNode, useState } from "react";
import { changing } from "../api/query-client.js";
import { Button } from "./button.js";
import { FormDialog } from "./form-dialog.js";
import { notify } from "./toasts.js";

interface DeleteButtonProps {
  name: string;
  onDelete(): Promise<void>;
  /** What follows from it. */
  children: ReactNode;
}

/** For a table's row. It asks first. */
export function DeleteButton({ name, onDelete, children }: DeleteButtonProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  async function confirm(): Promise<void> {
    await changing(onDelete());
    setAsking(false);
    notify(`Deleted ${name}`);
  }
  return (
    <>
      <Button variant="quiet" aria-label={`Delete ${name}`} onClick={() => setAsking(true)}>
        Delete
      </Button>
      {isAsking && (
        <FormDialog
          title={`Delete ${name}?`}
          verb="Delete"
          isDangerous
          onSubmit={confirm}
          onClose={() => setAsking(false)}
        >
          <p>{children}</p>
        </FormDialog>
      )}
    </>
  );
}
