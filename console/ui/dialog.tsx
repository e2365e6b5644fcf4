import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { IconButton } from "./button.js";
import "./dialog.css";

interface DialogProps {
  title: ReactNode;
  shape?: "small" | "wide" | "drawer";
  /** For what cannot be shown again: only the dialog's own button closes it. */
  isInsistent?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. A stray click closes only a drawer, which holds no input. */
export function Dialog({
  title,
  shape = "small",
  isInsistent,
  onClose,
  children,
}: DialogProps): ReactNode {
  const popup = useRef<HTMLDivElement>(null);
  return (
    <Base.Root
      open
      disablePointerDismissal={shape !== "drawer"}
      onOpenChange={() => isInsistent || onClose()}
    >
      <Base.Portal>
        <Base.Backdrop className="backdrop" data-behind={shape} forceRender />
        <Base.Popup
          ref={popup}
          className={`dialog ${shape}`}
          initialFocus={() =>
            popup.current?.querySelector<HTMLElement>("input, select") ?? popup.current
          }
        >
          <div className="dialog-head">
            <Base.Title>{title}</Base.Title>
            {!isInsistent && <Base.Close render={<IconButton label="Close" icon={X} />} />}
          </div>
          <div className="dialog-body stack">{children}</div>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="dialog-actions row">{children}</div>;
}
