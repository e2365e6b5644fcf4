import type { ReactNode } from "react";
import { Button } from "./button.js";
import { Callout } from "./callout.js";
import { CopyButton } from "./copy-button.js";
import { Dialog, DialogActions } from "./dialog.js";
import "./shown-once.css";

interface ShownOnceProps {
  title: string;
  /** Such as "secret" or "key". */
  what: string;
  value: string;
  onClose(): void;
  children?: ReactNode;
}

export function ShownOnce({ title, what, value, onClose, children }: ShownOnceProps): ReactNode {
  return (
    <Dialog title={title} shape={children ? "wide" : "small"} isInsistent onClose={onClose}>
      <Callout tone="warn" title={`Copy this ${what} now`}>
        It is shown only this once. Keep it in your secret manager, not in your code.
      </Callout>
      <div className="shown-once">
        <output aria-label={`New ${what}`}>
          <code>{value}</code>
        </output>
        <CopyButton text={value} what={what} variant="plain">
          Copy
        </CopyButton>
      </div>
      {children}
      <DialogActions>
        <Button variant="primary" onClick={onClose}>
          I have saved it
        </Button>
      </DialogActions>
    </Dialog>
  );
}
